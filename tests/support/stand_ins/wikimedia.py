"""One stand-in for Wikidata and, under /<language>, Wikipedia."""

from tests.support.http_stand_in import Reply, StandIn, html
from tests.support.stand_ins.invented import picture, shares_a_word


class Wikimedia(StandIn):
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
                    if shares_a_word(wanted, it)
                ]
                return Reply({"search": hits})
            case ["wiki", "Special:EntityData", name] if name[:-5] in self.entities:
                entity = self.entities[name[:-5]]
                return Reply({"entities": {entity["id"]: entity}})
            case [language, "api", "rest_v1", "page", "summary", title]:
                if article := self.articles.get((language, title)):
                    return Reply(article)
            case ["thumb", name]:
                return Reply(picture(name))
        return html(404)
