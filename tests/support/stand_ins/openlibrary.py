"""A stand-in for Open Library and its covers."""

from tests.support.http_stand_in import Reply, StandIn, html, redirect
from tests.support.stand_ins.invented import picture, shares_a_word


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
                it for it in self.results if shares_a_word(words, it["title"], *it["author_name"])
            ]
            return Reply({"numFound": len(docs), "docs": docs})
        if key in self.isbns:
            return redirect(self.isbns[key])
        if key.startswith(("/a/id/", "/b/id/")):
            return Reply(picture(key))
        return Reply(self.documents[key]) if key in self.documents else html(404)
