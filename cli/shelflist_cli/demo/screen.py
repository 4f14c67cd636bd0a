"""The movies and the shows."""

from pathlib import Path

from shelflist_cli.demo.artwork import backdrop, cover, letter
from shelflist_cli.demo.encoding import FRAME, HEIGHT, WIDTH, Shot, write_video
from shelflist_cli.demo.markup import document, elements
from shelflist_cli.demo.scenery import paint
from shelflist_cli.demo.sound import tune
from shelflist_cli.demo.titles import CHARACTERS, PEOPLE, Title, titles

EPISODE_S, THEME_S = 54, 12  # With a story under 20 s, intro and outro would pass for one theme.
COLD_OPENS_S = (6, 8, 7, 6, 9)
SCOPE_HEIGHT = 202  # 2.39:1

_CLIP_S = 6
_PAN_PX_PER_S = 20
_EPISODE_LOOKS = (
    ("sea", "rose"), ("city", "slate"), ("peaks", "glacier"), ("sea", "ember"), ("forest", "dusk"),
)  # fmt: skip
_EPISODE_PLOTS = (
    "A newcomer arrives with one suitcase and the wrong address.",
    "Everyone heard it at midnight, and no two of them heard the same thing.",
    "A quiet week gives the whole staff time to make matters worse.",
    "Something long given up for lost turns up, and asks for tea.",
    "With an hour to spare, there is nothing left to do but tell the truth.",
)
_LINES = {
    "en": ("Did you hear that?", "Only the wind. <i>Keep going.</i>"),
    "fr": ("Tu as entendu ça ?", "Ce n’est que le vent. <i>Continue.</i>"),
}
_CUES = "1\n00:00:00,500 --> 00:00:02,800\n{}\n\n2\n00:00:03,000 --> 00:00:05,500\n{}\n"
_UNDECIDED = """items:
- path: .
  candidates:
  - {{id: {{tmdb: 99000001}}, title: {title}, year: {year}, receipt: {{runtime: 9 minutes off}}}}
  - {{id: {{tmdb: 99000002}}, title: {title}, year: 1971, receipt: {{year: far off}}}}
"""


def make_movies(root: Path) -> None:
    for number, movie in enumerate(titles()["movies"]):
        folder = _title_folder(root, movie, "movie")
        shot = _shot(movie, movie.look, _CLIP_S, HEIGHT if number % 2 else SCOPE_HEIGHT)
        _write_with_subtitles(folder / f"{movie.folder}.mp4", [shot])
    # The last one is left for the review queue.
    (folder / ".liken").mkdir()
    undecided = _UNDECIDED.format(title=movie.title, year=movie.year)
    (folder / ".liken/identity.yaml").write_text(undecided, encoding="utf-8")


def make_shows(root: Path) -> None:
    serial, *others = titles()["shows"]
    themes = _title_card(serial, serial.title), _title_card(serial, "The end")
    season = _season_folder(root, serial)
    for numbers in ((1,), (2,), (3,), (4, 5)):
        shots = [shot for number in numbers for shot in _episode(serial, number, *themes)]
        _write_episodes(season, serial, numbers, shots)
    for show in others:
        season = _season_folder(root, show)
        for number, part in enumerate(show.parts, 1):
            _write_episodes(season, show, (number,), [_shot(show, show.look, _CLIP_S, take=part)])


def _title_folder(root: Path, title: Title, nfo_root: str) -> Path:
    folder, dice = root / title.folder, title.dice()
    folder.mkdir()
    cover(title).save(folder / "poster.jpg", quality=90)
    backdrop(title).save(folder / "fanart.jpg", quality=90)
    director, *actors = dice.sample(PEOPLE, 5)
    cast = zip(actors, dice.sample(CHARACTERS, len(actors)), strict=True)
    nfo = document(
        nfo_root,
        elements(title=title.title, year=title.year, tagline=title.tagline, plot=title.plot),
        elements(genre=title.genres, studio="Lantern Pictures", mpaa="PG", director=director),
        elements(rating=dice.randint(66, 89) / 10),
        *(f"<actor>{elements(name=name, role=role)}</actor>" for name, role in cast),
    )
    (folder / f"{nfo_root}.nfo").write_bytes(nfo)
    return folder


def _season_folder(root: Path, show: Title) -> Path:
    season = _title_folder(root, show, "tvshow") / "Season 01"
    season.mkdir()
    return season


def _write_episodes(season: Path, show: Title, numbers: tuple[int, ...], shots: list[Shot]) -> None:
    video = season / f"{show.title} S01{'-'.join(f'E{it:02}' for it in numbers)}.mp4"
    _write_with_subtitles(video, shots)
    details = (
        document(
            "episodedetails",
            elements(title=show.parts[number - 1], season=1, episode=number),
            elements(plot=_EPISODE_PLOTS[number - 1], aired=f"{show.year}-03-{number * 6:02}"),
        )
        for number in numbers
    )
    video.with_suffix(".nfo").write_bytes(b"\n".join(details))


def _write_with_subtitles(video: Path, shots: list[Shot]) -> None:
    write_video(video, shots)
    for language, lines in _LINES.items():
        cues = _CUES.format(*lines)
        video.with_suffix(f".{language}.srt").write_text(cues, encoding="utf-8")


def _episode(show: Title, number: int, intro: Shot, outro: Shot) -> list[Shot]:
    look, cold_open_s = _EPISODE_LOOKS[number - 1], COLD_OPENS_S[number - 1]
    story_s = EPISODE_S - 2 * THEME_S - cold_open_s
    cold_open = _shot(show, look, cold_open_s, take=f"opening {number}")
    return [cold_open, intro, _shot(show, look, story_s, take=f"story {number}"), outro]


def _shot(
    title: Title, look: tuple[str, str], seconds: int, height: int = HEIGHT, take: str = ""
) -> Shot:
    dice = title.dice(take)
    return Shot(paint(look, (WIDTH + seconds * _PAN_PX_PER_S, height), dice), tune(dice, seconds))


def _title_card(show: Title, words: str) -> Shot:
    dice = show.dice(words)
    card = paint(show.look, FRAME, dice)
    letter(card, words.upper(), HEIGHT * 0.84, 28)
    return Shot(card, tune(dice, THEME_S))
