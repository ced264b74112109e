"""Buys scripts from Claude one at a time, up to a limit, until one passes."""

from rs_factory.engine.drafting import Model
from rs_factory.engine.takes import Quote, Takes
from rs_factory.errors import RowError, Text
from rs_factory.settings import Settings
from rs_factory.upgrades.price_keys import changed_terms
from rs_factory.videos.script.brief import Brief, read_prompt
from rs_factory.videos.script.claims import refuse_banned_claims
from rs_factory.videos.script.draft import REMEDY, Draft, RejectedDraft, ScriptReply, judge
from rs_factory.videos.values import Script, VideoProduct

# A Thai draft and the thinking before it, with room to spare.
_MAX_OUTPUT_TOKENS = 4000
_REFUSED = Text(
    "Claude could not take this row. Check its first photo and its description, or type a script, "
    "then set the status to pending.",
    "Claude รับข้อมูลของแถวนี้ไม่ได้ กรุณาตรวจรูปแรกและรายละเอียดสินค้า หรือพิมพ์บทพูดเอง แล้วตั้งสถานะเป็น รอทำ",
)


class ClaudeWriter:
    def __init__(self, settings: Settings) -> None:
        script, self.settings = settings.script, settings
        rates = script.usd_per_million_input_tokens, script.usd_per_million_output_tokens
        self._model = Model(
            settings, "claude", script.model, "script.model", *rates, Draft, _MAX_OUTPUT_TOKENS, _REFUSED
        )

    def write(self, product: VideoProduct, takes: Takes, last: Script | None = None) -> Script:
        # Every draft would have to say these, so none could pass.
        refuse_banned_claims(f"{product.name}\n{product.price.typed}", product.brand)
        drafts = self.settings.script.max_drafts
        verdict = judge(self._draft(product, 1, None, takes), product)
        for number in range(2, drafts + 1):
            if isinstance(verdict, RejectedDraft):
                verdict = judge(self._draft(product, number, verdict, takes), product)
        if isinstance(verdict, Script):
            return verdict
        raise RowError(
            f"None of Claude's drafts could be used ({drafts} tried). In the last, "
            f"{'; '.join(why.en for why in verdict.problems)}. {REMEDY.en}",
            f"ร่างบทพูดของ Claude ใช้ไม่ได้ทั้ง {drafts} ร่าง ร่างสุดท้าย: "
            f"{' และ'.join(why.th for why in verdict.problems)} {REMEDY.th}",
        )

    def check(self) -> str:
        for folder in (self.settings.home, *self.settings.home.glob("brands/*/")):
            read_prompt(folder)
        return self._model.check()

    def _draft(
        self, product: VideoProduct, number: int, rejected: RejectedDraft | None, takes: Takes
    ) -> ScriptReply:
        brief = Brief.of(product, self.settings.home)
        terms = changed_terms((product, *product.items), product.language, takes)
        key = Brief.for_take_key(product, self.settings.home, terms)
        request = brief.system(), brief.message(rejected), brief.photo

        def buy() -> tuple[ScriptReply, float]:
            reply, usd = self._model.buy(*request)
            return ScriptReply(**dict(reply), told_every_offer=True), usd

        quote = Quote("claude", self._model.most_usd(*request), {"brief": key, "draft": number})
        return takes.reuse_or_buy(quote, ScriptReply, buy)
