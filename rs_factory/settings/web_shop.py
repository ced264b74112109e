"""The [shop] section of brand.toml. It is checked apart from the rest, so that a mistake in it stops no row."""

from pydantic import ValidationError

from rs_factory.errors import RowError
from rs_factory.settings.brands import BrandFolder
from rs_factory.settings.mistakes import first_mistake
from rs_factory.settings.posting import WebShop


def web_shop_of(folder: BrandFolder) -> WebShop | None:
    try:
        return None if folder.file.shop is None else WebShop.model_validate(folder.file.shop)
    except ValidationError as error:
        file, mistake = f"brands/{folder.path.name}/brand.toml", first_mistake(error, WebShop, "shop")
        raise RowError(
            f"{file} has a mistake, so the shop is not read. {mistake}",
            f"ไฟล์ {file} มีข้อผิดพลาด ระบบจึงไม่อ่านข้อมูลร้าน กรุณาแก้ไข {mistake}",
        ) from None
