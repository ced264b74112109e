from rs_factory.posting.post import Post, PostArticle, PostPicture, PostVideo


def test_a_video_and_an_article_keep_the_fingerprints_that_the_last_release_stored(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)
    picture = PostPicture(file=tmp_path / "a", alt="ถ้วย")
    video = PostVideo(file=tmp_path / "a", cover=tmp_path / "b", shape="9x16", seconds=22)
    article = PostArticle(html="<p>", featured=picture, tags=("x",))
    posts = [
        Post(title="ถ้วย", text="450", video=video, synthetic=True, consented=True, mark="m"),
        Post(title="ถ้วย", text="450", pictures=(picture,), article=article, link="there"),
    ]
    assert [post.fingerprint()[:16] for post in posts] == ["86f7d22522b78723", "966967adf2d0f038"]


def test_a_cards_price_is_part_of_its_posts_fingerprint(tmp_path):
    (file := tmp_path / "a").touch()
    cards = (PostPicture(file=file, alt="", price=price) for price in ("450", "470"))
    assert len({Post(title="", text="", pictures=(card,)).fingerprint() for card in cards}) == 2
