"""A gap query costs what it is asked about, although the statistics are from before a scan."""

from uuid import UUID

from shelflist_catalog.database import Database
from shelflist_catalog.layout import indexes_sql, tables_sql
from shelflist_events.registry import JOBS
from shelflist_projector import replica
from shelflist_projector.planning import gaps

FILES = 12000
LISTED = f"""
INSERT INTO libraries VALUES (md5('')::uuid, 'Shows', 'shows', '{{}}');
INSERT INTO directories VALUES (md5('')::uuid, md5('')::uuid, 'main', '/shows');
INSERT INTO results VALUES (md5('')::uuid, 'walk', '1:'), (md5(' ')::uuid, 'walk', '1:');
INSERT INTO files (id, library_id, directory_id, size, mtime_ns, inode, reading, added_at, forced,
                   hearing_impaired, tree, path, kind, role, rule)
SELECT md5(n::text)::uuid, md5('')::uuid, md5('')::uuid, 1, 1, n, 0, now(), false, false, '', n,
       CASE WHEN n <= 300 THEN 'video' ELSE 'image' END, 'episode', ''
FROM generate_series(1, {FILES}) n"""
PROBED = """INSERT INTO results SELECT id, 'probe', '1:1:1:0', '{"streams": []}' FROM files
WHERE kind = 'video'"""


class Explaining(Database):
    async def value(self, _kind, sql, /, **parameters):
        (found,) = await super().value(list, f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}", **parameters)
        return found["Plan"]


def nodes_of(plan):
    yield plan
    for part in plan.get("Plans", ()):
        yield from nodes_of(part)


async def test_no_gap_query_searches_its_subjects_once_for_each_row(new_database):
    async with Database.open(new_database(), "public") as db:
        for sql in (tables_sql(), indexes_sql(), LISTED, replica.SQL["tune"], "ANALYZE", PROBED):
            await db.execute(sql)
        ids = await db.value(set[UUID], "SELECT json_agg(id) FROM files WHERE kind = 'video'")
        one = str(min(ids))

        searches = {
            job.name: [
                node["Actual Loops"]
                for node in nodes_of(
                    await gaps.refresh_gaps(Explaining(db.connection), job, ids, 1)
                )
                if one in node.get("Index Cond", "")
            ]
            for job in JOBS.values()
            if "video" in job.about
        }

    assert {"probe", "crop", "stills", "subtitles"} <= searches.keys()
    assert {job: max(loops) for job, loops in searches.items()} == dict.fromkeys(searches, 1)
