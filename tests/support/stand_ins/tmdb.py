"""A stand-in for TMDB and its picture host."""

from tests.support.http_stand_in import Reply, StandIn
from tests.support.stand_ins.invented import picture, shares_a_word

TMDB_KEY = "0123456789abcdef0123456789abcdef"
EPISODE_PLACEHOLDERS = {"en": "Episode {}", "nl": "Aflevering {}", "ja": "第{}話"}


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
        return shares_a_word(query, *names) if self.loose_search else query in names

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
