"""Stand-ins for MusicBrainz and the Cover Art Archive."""

import re
from uuid import NAMESPACE_URL, uuid5

from tests.support.http_stand_in import Reply, StandIn, html, redirect
from tests.support.stand_ins.invented import picture, shares_a_word


def mbid(name):
    return str(uuid5(NAMESPACE_URL, name))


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
                    it for it in records if shares_a_word(wanted, it.get("name") or it["title"])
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
