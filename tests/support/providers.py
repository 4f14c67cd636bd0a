"""Local stand-ins for the metadata providers. All their data is invented.

with StandIns() as providers:
    providers.tmdb.add_movie(1, "Paper Harbour", 2019)
    ...  # Give `providers.settings` or `providers.environment` to the instance.
"""

import io
import re
import zlib
from functools import cache
from uuid import NAMESPACE_URL, uuid5

from PIL import Image

from tests.support.http_stand_in import Reply, StandIn, html, redirect

TMDB_KEY = "0123456789abcdef0123456789abcdef"
CONTACT = "keeper@example.org"
EPISODE_PLACEHOLDERS = {"en": "Episode {}", "nl": "Aflevering {}", "ja": "第{}話"}


@cache
def picture(name):
    """Return a small JPEG whose colour follows from a name."""
    colour = tuple(zlib.crc32(name.encode()).to_bytes(4)[:3])
    Image.new("RGB", (40, 60), colour).save(contents := io.BytesIO(), "JPEG", comment=name)
    return contents.getvalue()


def mbid(name):
    return str(uuid5(NAMESPACE_URL, name))


def _shares_a_word(query, *names):
    """Search loosely, as the real services do."""
    return bool(
        set(re.findall(r"\w+", query.lower())) & set(re.findall(r"\w+", " ".join(names).lower()))
    )


class Tmdb(StandIn):
    prefix = "/3"

    def __init__(self):
        super().__init__()
        self.records = {"movie": {}, "tv": {}, "person": {}}
        self.seasons = {}
        self.loose_search = True

    def add_movie(self, id_, title, year, **more):
        named = {"title": title, "original_title": title, "release_date": f"{year}-06-01"}
        return self._add("movie", id_, title, **named | {"runtime": 100} | more)

    def add_show(self, id_, title, year, **more):
        named = {"name": title, "original_name": title, "first_air_date": f"{year}-09-01"}
        return self._add(
            "tv", id_, title, **named | {"origin_country": ["US"], "seasons": []} | more
        )

    def add_person(self, id_, name, biography):
        self.records["person"][id_] = {"id": id_, "name": name, "biography": biography}

    def add_season(self, show_id, number, titles, year=2020, **translated):
        """`translated` gives, for a language, a title and plot for some episode numbers."""
        self.seasons[show_id, number] = titles, year, translated
        summary = {"season_number": number, "air_date": f"{year}-01-01"}
        self.records["tv"][show_id]["seasons"].append(summary)

    def _add(self, kind, id_, called, /, cast=(), imdb=None, tvdb=None, texts=None, **more):
        """`cast` holds (id, name, character); `texts` maps "nl-NL" to a translation's data."""
        people = [
            {"id": person, "name": name, "character": role, "profile_path": f"/face{person}.jpg"}
            for person, name, role in cast
        ]
        record = self.records[kind][id_] = {
            "id": id_,
            "overview": f"What happens in {called} ({id_}).",
            "original_language": "en",
            "genres": [{"id": 18, "name": "Drama"}],
            "poster_path": f"/poster-{kind}{id_}.jpg",
            "backdrop_path": None,
            "external_ids": {"imdb_id": imdb, "tvdb_id": tvdb},
            "credits": {"cast": people, "crew": []},
            "texts": texts or {},
        } | more
        return record

    def answer(self, request):
        if request.path.startswith("/t/p/"):
            return Reply(picture(request.path.rpartition("/")[2]))
        if request.query.get("api_key") != TMDB_KEY:
            return Reply({"success": False, "status_code": 7}, 401)
        match request.path.split("/")[2:]:
            case ["configuration"]:
                sizes = {"poster_sizes": ["w92", "w780", "original"]}
                return Reply({"images": {"secure_base_url": f"{self.origin}/t/p/", **sizes}})
            case ["search", kind]:
                return Reply(self._search(kind, request.query))
            case ["find", foreign_id]:
                return Reply(self._find(request.query["external_source"], foreign_id))
            case ["tv", show, "season", number] if (int(show), int(number)) in self.seasons:
                return Reply(self._season(int(show), int(number), request.query["language"]))
            case [kind, id_] if int(id_) in self.records[kind]:
                return Reply(self._details(self.records[kind][int(id_)], request.query))
        return Reply({"success": False, "status_code": 34}, 404)

    def _search(self, kind, query):
        year = query.get("primary_release_year") or query.get("first_air_date_year") or ""
        results = [
            self._in_language(record, query["language"])
            for record in self.records[kind].values()
            if (record.get("release_date") or record.get("first_air_date", "")).startswith(year)
            and self._is_result(record, query["query"])
        ]
        page = int(query.get("page", 1))
        return {
            "results": results[page * 20 - 20 : page * 20],
            "total_pages": -(-len(results) // 20),
        }

    def _is_result(self, record, query):
        names = [record.get(key, "") for key in ("title", "name", "original_title")]
        names += [text.get("title", "") for text in record["texts"].values()]
        return _shares_a_word(query, *names) if self.loose_search else query in names

    def _find(self, source, foreign_id):
        return {
            f"{kind}_results": [
                record
                for record in self.records[kind].values()
                if str(record["external_ids"].get(source)) == foreign_id
            ]
            for kind in ("movie", "tv")
        }

    def _in_language(self, record, language):
        if language.startswith("en"):
            return record
        text = next(
            (it for tag, it in record.get("texts", {}).items() if tag.startswith(language)), {}
        )
        key = "title" if "title" in record else "name"
        original = {key: record.get(f"original_{key}", record[key]), "overview": "", "tagline": ""}
        return record | original | {name: value for name, value in text.items() if value}

    def _details(self, record, query):
        english = {key: record.get(key) for key in ("title", "name", "overview", "tagline")}
        translations = [
            {"iso_639_1": tag[:2], "iso_3166_1": tag[3:], "data": data}
            for tag, data in ({"en-US": english} | record.get("texts", {})).items()
        ]
        reply = self._in_language(record, query["language"])
        reply = reply | {"translations": {"translations": translations}}
        unasked = {"credits", "external_ids", "translations", "images", "release_dates", "texts"}
        unasked -= set(query.get("append_to_response", "").split(","))
        return {key: value for key, value in reply.items() if key not in unasked}

    def _season(self, show, number, language):
        titles, year, translated = self.seasons[show, number]
        episodes = []
        for index, title in enumerate(titles, 1):
            placeholder = EPISODE_PLACEHOLDERS[language].format(index), ""
            english = title, f"What happens in {title}."
            name, plot = (
                english
                if language == "en"
                else translated.get(language, {}).get(index, placeholder)
            )
            episodes.append({
                "id": (show * 100 + number) * 10_000 + index,
                "episode_number": index,
                "name": name,
                "overview": plot,
                "air_date": f"{year}-01-{index:02}" if index <= 31 else "",
                "runtime": None,
                "still_path": f"/still{show}-{number}-{index}.jpg",
            })  # fmt: skip
        return {"name": f"Season {number}", "air_date": f"{year}-01-01", "episodes": episodes}


class MusicBrainz(StandIn):
    prefix = "/ws/2"

    def __init__(self):
        super().__init__()
        self.records = {"artist": {}, "release-group": {}, "release": {}}
        self.merged = {}

    def add_artist(self, name, note="", wikidata=None):
        id_ = mbid(f"artist {name} {note}")
        link = {
            "type": "wikidata",
            "url": {"resource": f"https://www.wikidata.org/wiki/{wikidata}"},
        }
        self.records["artist"][id_] = {
            "id": id_,
            "name": name,
            "disambiguation": note,
            "life-span": {"begin": "1988"},
            "relations": [link] if wikidata else [],
        }
        return id_

    def add_album(self, title, artist_id, year, kind="Album"):
        """Return the ids of the release group and of its one release."""
        group_id, release_id = (mbid(f"{it} {title} {artist_id} {year} {kind}") for it in "gr")
        artist = self.records["artist"][artist_id]
        shared = {"title": title, "artist-credit": [{"name": artist["name"], "artist": artist}]}
        group = self.records["release-group"][group_id] = shared | {
            "id": group_id,
            "first-release-date": f"{year}-03-04",
            "primary-type": kind,
            "genres": [{"name": "drone", "count": 1}, {"name": "folk", "count": 7}],
        }
        labels = [{"label": {"name": "Low Tide"}}, {"label": None}]
        self.records["release"][release_id] = shared | {
            "id": release_id,
            "release-group": group,
            "label-info": labels,
        }
        return group_id, release_id

    def answer(self, request):
        if request.query.get("fmt") != "json":
            return Reply(b"<metadata/>")
        match request.path.split("/")[3:]:
            case [kind]:
                wanted = re.search(r'"((?:\\.|[^"\\])*)"', request.query["query"])[1]
                records = self.records[kind].values()
                hits = [
                    it for it in records if _shares_a_word(wanted, it.get("name") or it["title"])
                ]
                return Reply({f"{kind}s": hits})
            case [_, id_] if id_ in self.merged:
                return redirect(request.target.replace(id_, self.merged[id_]), 301)
            case [kind, id_] if id_ in self.records[kind]:
                return Reply(self.records[kind][id_])
        return Reply({"error": "Not Found"}, 404)


class CoverArt(StandIn):
    def __init__(self):
        super().__init__()
        self.covers = set()  # Ids of releases and groups, with the old sizes only.

    def answer(self, request):
        match request.path.split("/")[1:]:
            case [_, id_, "front-500"] if id_ in self.covers:
                return redirect(f"/download/{id_}.jpg", 307)
            case ["download", name]:
                return Reply(picture(name))
        return html(404)


class OpenLibrary(StandIn):
    def __init__(self):
        super().__init__()
        self.documents = {}
        self.results = []
        self.isbns = {}

    def add_author(self, id_, name, **more):
        bio = {"type": "/type/text", "value": f"The life of {name}."}
        self.add(f"/authors/{id_}", name=name, bio=bio, photos=[-1, 77], **more)

    def add_work(self, id_, title, author_id, year):
        self.add(f"/works/{id_}", title=title, description=f"About {title}.", covers=[-1, 55])
        self.results.append({
            "key": f"/works/{id_}",
            "title": title,
            "author_key": [author_id],
            "author_name": [self.documents[f"/authors/{author_id}"]["name"]],
            "first_publish_year": year,
        })  # fmt: skip

    def add_edition(self, id_, title, work_id, isbn):
        self.isbns[f"/isbn/{isbn}"] = f"/books/{id_}.json"
        more = {"publish_date": "May 4, 2011", "languages": [{"key": "/languages/dut"}]}
        self.add(f"/books/{id_}", title=title, works=[{"key": f"/works/{work_id}"}], **more)

    def add(self, key, **fields):
        self.documents[key] = {"key": key, **fields}

    def answer(self, request):
        key = request.path.removesuffix(".json")
        if key == "/search":
            words = f"{request.query.get('title', '')} {request.query.get('author', '')}"
            docs = [
                it for it in self.results if _shares_a_word(words, it["title"], *it["author_name"])
            ]
            return Reply({"numFound": len(docs), "docs": docs})
        if key in self.isbns:
            return redirect(self.isbns[key])
        if key.startswith(("/a/id/", "/b/id/")):
            return Reply(picture(key))
        return Reply(self.documents[key]) if key in self.documents else html(404)


class Wikimedia(StandIn):
    """Both Wikidata and, under /<language>, Wikipedia."""

    def __init__(self):
        super().__init__()
        self.entities = {}
        self.articles = {}

    def add(self, id_, label, instance_of="Q5", year=None, **extracts):
        """`extracts` gives the text of its article in each language."""
        claims = {"P31": [{"mainsnak": {"datavalue": {"value": {"id": instance_of}}}}]}
        if year:
            time = {"time": f"+{year}-00-00T00:00:00Z", "precision": 9}
            claims["P577"] = [{"mainsnak": {}}, {"mainsnak": {"datavalue": {"value": time}}}]
        title = f"{label} ({id_})"
        sitelinks = {f"{language}wiki": {"title": title} for language in extracts}
        labels = {"mul": {"value": label}}
        self.entities[id_] = {
            "id": id_,
            "labels": labels,
            "claims": claims,
            "sitelinks": sitelinks or [],
        }
        for language, extract in extracts.items():
            self.articles[language, title.replace(" ", "_")] = {
                "type": "standard",
                "extract": extract,
                "wikibase_item": id_,
                "content_urls": {"desktop": {"page": f"https://{language}.example.org/{id_}"}},
                "thumbnail": {"source": f"{self.origin}/thumb/{id_}.jpg", "width": 4, "height": 6},
            }

    def answer(self, request):
        match request.path.split("/", 6)[1:]:
            case ["w", "api.php"]:
                labels = {id_: it["labels"]["mul"]["value"] for id_, it in self.entities.items()}
                wanted = request.query["search"]
                hits = [
                    {"id": id_, "label": it}
                    for id_, it in labels.items()
                    if _shares_a_word(wanted, it)
                ]
                return Reply({"search": hits})
            case ["wiki", "Special:EntityData", name] if name[:-5] in self.entities:
                entity = self.entities[name[:-5]]
                return Reply({"entities": {entity["id"]: entity}})
            case [language, "api", "rest_v1", "page", "summary", title] if (
                language,
                title,
            ) in self.articles:
                return Reply(self.articles[language, title])
            case ["thumb", name]:
                return Reply(picture(name))
        return html(404)


class Unhurried:
    """A pace that lets everything through, and notes what it was asked."""

    def __init__(self, *_allowance):
        self.punctual = True
        self.turns = 0
        self.holds = []

    async def turn(self):
        self.turns += 1
        return lambda: self.punctual

    async def hold(self, seconds):
        self.holds.append(seconds)


class StandIns:
    """Every provider. No setting is left to its default, so nothing can reach a real one."""

    def __init__(self):
        self.tmdb, self.musicbrainz, self.coverart = Tmdb(), MusicBrainz(), CoverArt()
        self.openlibrary, self.wikimedia = OpenLibrary(), Wikimedia()
        self.all = [self.tmdb, self.musicbrainz, self.coverart, self.openlibrary, self.wikimedia]
        limited = ("tmdb", "musicbrainz", "coverart", "openlibrary", "wikimedia")
        self.settings = {
            "tmdb_key": TMDB_KEY,
            "contact": CONTACT,
            "tmdb_url": self.tmdb.url,
            "musicbrainz_url": self.musicbrainz.url,
            "coverart_url": self.coverart.url,
            "openlibrary_url": self.openlibrary.url,
            "wikidata_url": self.wikimedia.url,
            "wikipedia_url": self.wikimedia.url + "/{lang}",
        } | {f"{name}_rate": 1000 for name in limited}

    @property
    def environment(self):
        return {f"SHELFLIST_{name.upper()}": str(value) for name, value in self.settings.items()}

    def request_count(self):
        return sum(len(stand_in.requests) for stand_in in self.all)

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        for stand_in in self.all:
            stand_in.close()
