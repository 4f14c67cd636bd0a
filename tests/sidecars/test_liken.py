from datetime import UTC, datetime

import pytest

from shelflist_events.items import Credit
from shelflist_events.ledgers import (
    Attempt,
    Candidate,
    Contributor,
    LedgerCredit,
    LedgerEntry,
    Ledgers,
    Mark,
)
from shelflist_media.errors import BadMediaError
from shelflist_scanner.sidecars.liken import MAX_LEDGER_BYTES, read_contributor, read_ledgers

NOON = datetime(2026, 9, 2, 12, tzinfo=UTC)
FOLDER = {
    "identity.yaml": """
items:
  - path: .
    candidates:
      - {id: {tmdb: 900002}, title: 1917, year: 2019, receipt: {runtime: 9 minutes off}}
attempts:
  - {path: ., at: 2026-09-02T12:00:00Z, result: candidates, provider: [tmdb, omdb]}
  - {path: ., at: 2026-09-02T13:00:00+02:00, result: error}
novelty: {of: [a, later, release]}
""",
    "arrival.yaml": "files:\n  - {path: ./Été  1.mkv, at: 2026-09-02T12:00:00.000000001Z}\n",
    "rating.imdb.yaml": """
items: [{path: ., provider: omdb, wrote: abc}]
attempts: [{path: ., at: "2026-09-02 12:00:00", result: found}]
""",
    "marks.yaml": """
marks:
  - {path: Été  1.mkv, kind: intro, end: 90000, source: theintrodb}
  - {path: Été  1.mkv, kind: credits, start: 1200000, end: null}
  - {path: Été  1.mkv, kind: advert, start: 1, end: 2}
  - {path: Été  1.mkv, kind: recap, start: 5, end: 5}
  - {path: ../Other/a.mkv, kind: intro, end: 5}
""",
    "credits.yaml": """
credits:
  - {name: Second, part: actor, role: No, order: 1, contributor: ../../elsewhere}
  - {name: Zoë, part: actor, order: 0, contributor: .contributors/zo/zoe/}
  - {name: Teo, part: director, role: }
  - {name: Grip, part: gaffer}
""",
}
READ = Ledgers(
    {
        ".": LedgerEntry(
            candidates=(Candidate({"tmdb": "900002"}, "1917", 2019, {"runtime": "9 minutes off"}),),
            attempts=(
                Attempt("identity", NOON, "candidates", ("tmdb", "omdb")),
                Attempt("rating.imdb", NOON, "found", ("omdb",)),
            ),
        ),
        "Été  1.mkv": LedgerEntry(
            arrived_at=NOON,
            marks=(Mark("intro", None, 90000, "theintrodb"), Mark("credits", 1200000)),
        ),
    },
    (
        LedgerCredit(Credit("Teo", "director")),
        LedgerCredit(Credit("Zoë", "actor"), ".contributors/zo/zoe"),
        LedgerCredit(Credit("Second", "actor", "No")),
    ),
)
PERSON = "name: Zoë O'Marlow\nids: {imdb: nm9000001, tmdb: 900003}\nborn: 1970-01-31\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_folder_of_ledgers(encoding, line_end):
    files = {name: text.replace("\n", line_end).encode(encoding) for name, text in FOLDER.items()}
    assert read_ledgers(files) == READ


@pytest.mark.parametrize("written", ["900001", '"900001"'])
def test_a_decided_id_is_kept_apart_and_ends_the_choice(written):
    text = f"items: [{{path: ., id: {{tmdb: {written}}}, candidates: [{{id: {{tmdb: 2}}}}]}}]"
    assert read_ledgers({"identity.yaml": text.encode()}).entries == {
        ".": LedgerEntry(decided_ids={"tmdb": "900001"})
    }


@pytest.mark.parametrize("contents", [b"", b"\n", b"# later\n", b"---\n", b"items:\nattempts: []"])
def test_an_empty_file_is_empty(contents):
    assert read_ledgers({"identity.yaml": contents}) == Ledgers()


def test_other_files_are_passed_over():
    assert read_ledgers({"._marks.yaml": b"\x00\x05", "marks.yaml.tmp": b"{"}) == Ledgers()


def test_modest_aliases_work():
    text = b"files: [{path: a, at: &t 2026-09-02T12:00:00Z}, {path: b, at: *t}]"
    assert read_ledgers({"arrival.yaml": text}).entries["b"].arrived_at == NOON


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("files:\n\t- a", r"on line 2, '\\t- a'"),
        ("just words", "Expected `object`"),
        ("files: [{path: a}]", "missing required field `at`"),
        ("files: [{path: a, at: 03/04/2026}]", "'03/04/2026' is not a time"),
        ("[" * 40 + "]" * 40, "nests more than"),
        ("[" * 100_000, "nest"),
        (ALIAS_BOMB, "aliases expand"),
        ("files: &a [*a]", "recursive"),
        ("#" * (MAX_LEDGER_BYTES + 1), "larger than"),
    ],
    ids=lambda value: value[:16],
)
def test_a_malformed_file_is_named_with_the_cause(text, cause):
    with pytest.raises(BadMediaError, match=rf"arrival\.yaml: .*{cause}"):
        read_ledgers({"arrival.yaml": text.encode()})


def test_a_contributor():
    files = {"contributor.yaml": PERSON.encode(), "biography.txt": "Née.\r\nActs.".encode("utf-16")}
    assert read_contributor(files) == Contributor(
        name="Zoë O'Marlow",
        provider_ids={"imdb": "nm9000001", "tmdb": "900003"},
        born="1970-01-31",
        biography="Née.\nActs.",
    )


def test_a_redirect_is_not_a_person():
    files = {"contributor.yaml": b"mergedInto: .contributors/j-/j-lee-tmdb-2"}
    assert read_contributor(files) == Contributor(merged_into=".contributors/j-/j-lee-tmdb-2")


def test_a_redirect_cannot_lead_out():
    with pytest.raises(BadMediaError, match="mergedInto"):
        read_contributor({"contributor.yaml": b"mergedInto: .contributors/../../x"})


@pytest.mark.parametrize("files", [{}, {"contributor.yaml": b"name:", "biography.txt": b"Who?"}])
def test_a_folder_without_a_name_holds_nobody(files):
    assert read_contributor(files) is None
