import numpy as np
import pytest

from shelflist_events.segments import SEGMENT_TYPES
from shelflist_segments.fingerprint import FRAME_MS, RATE, fingerprint
from shelflist_segments.reach import Reach
from shelflist_segments.season import Recording, ends_inward, search
from tests.segments.sounds import Episode, assert_near, silence, tune, under, usual_episode

THEME, OTHER_THEME, IDENT, SCORE = tune(1, 30), tune(3, 30), tune(4, 12), tune(5, 45)


def recording(number, pcm, within=480, whole=SEGMENT_TYPES):
    frames = fingerprint(pcm)
    reach = Reach(len(frames), within)

    def read(kind, is_whole):
        return frames[(reach.whole(kind) if is_whole else reach.near(kind)).as_slice()]

    return Recording(number, reach, read, frozenset(whole))


def detect(episodes, numbers=None, within=480):
    numbers = numbers or range(len(episodes))
    recordings = [recording(n, it.pcm, within) for n, it in zip(numbers, episodes, strict=True)]
    found = {it: {} for it in recordings}
    for kind in SEGMENT_TYPES:
        for each, span in search(recordings, kind).found.items():
            found[each][kind] = (span.start * FRAME_MS, span.end * FRAME_MS)
    return list(found.values())


def check(episodes, within_ms=150, **options):
    for found, episode in zip(detect(episodes, **options), episodes, strict=True):
        assert_near(found, episode.truth, within_ms)


def opened(number):
    return Episode(number).scene(25 + 3.71 * number)


@pytest.mark.parametrize("count", [2, 3, 9])
def test_shared_themes_are_found(count):
    check([usual_episode(n) for n in range(count)])


def test_a_lone_episode_has_no_segments():
    assert detect([usual_episode(0)]) == [{}]


def test_loudness_does_not_matter():
    gains = (1, 0.03, 0.3)
    check([opened(n).add(THEME * it, mark="INTRO").until(150) for n, it in enumerate(gains)])


@pytest.mark.parametrize(
    "sound",
    [
        silence(40),
        np.sin(2 * np.pi * 440 * np.arange(40 * RATE) / RATE) * 0.2,
        np.sin(2 * np.pi * 1000 * np.arange(40 * RATE) / RATE) * 0.2,
        tune(6, 8),
        tune(6, 160),
    ],
    ids=["silence", "hum", "test tone", "too short", "too long"],
)
def test_what_is_no_theme_is_not_found(sound):
    check([opened(n).add(sound).until(500) for n in range(3)])


def test_one_agreeing_neighbour_is_not_enough():
    check([opened(n).add(THEME if n < 2 else silence(1)).until(150) for n in range(4)])


def test_versions_of_one_episode_are_no_neighbours():
    first, second, third = (opened(n).add(THEME).until(150) for n in range(3))
    unrelated = opened(7).until(150)
    assert detect([first, second], numbers=[1, 1]) == [{}, {}]
    assert detect([first, second, third, unrelated], numbers=[1, 2, 2, 3]) == [{}] * 4


def test_every_version_gets_its_own_bounds():
    check([usual_episode(n) for n in range(4)], numbers=[1, 2, 2, 3])


def test_a_copy_under_another_number_proves_nothing():
    copy = Episode(1).scene(40).add(silence(6)).until(150)
    assert detect([copy, copy]) == [{}, {}]


def test_both_themes_are_found_when_it_changes_mid_season():
    themes = [THEME] * 3 + [OTHER_THEME] * 3 + [tune(7, 30)] * 3
    check([opened(n).add(it, mark="INTRO").until(160) for n, it in enumerate(themes)])


def test_each_episode_has_the_length_of_its_own_intro():
    lengths = [30, 14, 30, 30, 21, 14]
    check(
        [opened(n).add(THEME[: it * RATE], mark="INTRO").until(150) for n, it in enumerate(lengths)]
    )


def test_a_template_finds_what_no_neighbour_shares():
    episodes = [opened(n).until(150) for n in range(11)]
    for n in (0, 1, 2):
        episodes[n] = opened(n).add(THEME, mark="INTRO").until(150)
    episodes[10] = opened(10).add(THEME[: 9 * RATE], mark="INTRO").until(150)
    check(episodes)


def test_a_longer_recap_is_not_the_intro():
    recap = tune(8, 40)
    episodes = [opened(n) for n in range(4)]
    episodes[1].add(recap)
    for episode in episodes:
        episode.add(THEME, mark="INTRO").scene(25)
    episodes[0].add(recap)
    check([episode.until(300) for episode in episodes])


def test_a_voice_over_is_part_of_the_intro():
    episodes = [opened(n) for n in range(5)]
    for episode, start in zip(episodes, (0, 5, 8, 11, 15), strict=True):
        episode.add(under(THEME * 0.7, episode.voice(15, 0.4), start), mark="INTRO").until(150)
    check(episodes, within_ms=500)


def test_an_ident_does_not_end_the_search():
    opens = (200.3, 231.9, 9.2, 264.5)
    check(
        [
            Episode(n).add(IDENT).scene(it).add(THEME, mark="INTRO").until(620)
            for n, it in enumerate(opens)
        ]
    )


def test_an_ident_is_no_intro_in_a_show_without_one():
    check([Episode(n).add(IDENT).until(150) for n in range(4)])


def test_a_long_logo_is_no_intro_in_the_episode_without_one():
    episodes = [Episode(n).add(tune(4, 20)).scene(30 + n) for n in range(5)]
    for episode in episodes[:2] + episodes[3:]:
        episode.add(THEME, mark="INTRO")
    check([episode.until(200) for episode in episodes])


@pytest.mark.parametrize("gain", [0.25, 0.5])
@pytest.mark.parametrize("gap", [0, 5, None], ids=["adjoining", "near", "without a theme"])
def test_a_score_under_dialogue_is_never_skipped(gain, gap):
    episodes = [opened(n) for n in range(5)]
    for episode in episodes:
        if gap is not None:
            episode.add(THEME, mark="INTRO").scene(gap)
        episode.add(under(SCORE * gain, episode.voice(45))).until(200)
        episode.add(under(SCORE * gain, episode.voice(45))).scene(5)
    check(episodes, within_ms=1000)


def test_an_intro_that_fades_out_ends_about_where_the_scene_begins():
    episodes = [opened(n).add(THEME[: 22 * RATE], mark="INTRO") for n in range(5)]
    for episode in episodes:
        fade = THEME[22 * RATE :] * np.linspace(1, 0, 8 * RATE)
        episode.add(under(fade, episode.voice(8))).until(150)
    check(episodes, within_ms=1000)


@pytest.mark.parametrize("middles", [(8, 8, 8, 8), (4.2, 13.5, 7.7, 10.1)])
def test_a_variable_middle_is_part_of_the_intro(middles):
    check(
        [
            opened(n)
            .add(THEME[: 16 * RATE], tune(20 + n, it), THEME[16 * RATE :], mark="INTRO")
            .until(170)
            for n, it in enumerate(middles)
        ]
    )


def test_an_outro_does_not_cover_the_scene_between_two_blocks_of_credits():
    check(
        [
            Episode(n).scene(150 + n * 1.3).add(THEME, mark="OUTRO").scene(8).add(tune(9, 15))
            for n in range(4)
        ]
    )


def test_credits_long_before_the_end_are_found():
    check([Episode(n).scene(300).add(THEME, mark="OUTRO").scene(70 + 41 * n) for n in range(4)])


def test_a_late_intro_is_found_only_in_a_widened_window():
    episodes = [
        Episode(n).add(IDENT).scene(1200 + 7.3 * n).add(THEME, mark="INTRO").until(1600)
        for n in range(3)
    ]
    assert detect(episodes) == [{}] * 3
    check(episodes, within=25 * 60)


def test_only_unresolved_episodes_need_their_whole_window():
    episodes = [usual_episode(n, cold_open=300 if n == 2 else None, length=700) for n in range(4)]
    recordings = [recording(n, it.pcm, whole=()) for n, it in enumerate(episodes)]
    verdict = search(recordings, "INTRO")
    assert verdict.unresolved == {recordings[2]}
    assert verdict.found.keys() == set(recordings) - verdict.unresolved


def test_the_order_is_from_the_ends_inward():
    assert list(ends_inward([1, 2, 3, 4, 5])) == [1, 5, 2, 4, 3]


def test_a_theme_with_rests_between_its_notes_is_found():
    staccato = THEME * (np.arange(len(THEME)) % RATE < 0.6 * RATE)
    check([opened(n).add(staccato, mark="INTRO").until(150) for n in range(3)], within_ms=500)


def test_a_short_theme_may_open_the_episode_without_a_cold_open():
    episodes = [Episode(0), opened(1), opened(2), opened(3)]
    check([it.add(THEME[: 12 * RATE], mark="INTRO").until(150) for it in episodes])


def test_a_theme_of_held_notes_with_noisy_attacks_is_found():
    time = np.arange(RATE * 3 // 10) / RATE
    pitches = np.random.default_rng(1).uniform(200, 1400, (70, 3, 1))
    notes = np.sin(2 * np.pi * pitches * time).sum(axis=1) * 0.2
    episodes = [opened(n) for n in range(3)]
    for n, episode in enumerate(episodes):
        attacks = np.random.default_rng(n).normal(0, 0.04, notes.shape) * (time < 0.06)
        episode.add((notes + attacks).ravel(), mark="INTRO").until(150)
    check(episodes, within_ms=300)


def melody(seed, seconds, notes):
    pitches = 220 * 2 ** (np.random.default_rng(seed).integers(notes, size=(seconds * 2, 1)) / 12)
    return np.sin(2 * np.pi * pitches * np.arange(RATE // 2) / RATE).ravel() * 0.4


@pytest.mark.parametrize("notes", [24, 12])
def test_scenes_in_the_themes_own_scale_are_not_taken_for_it(notes):
    episodes = [Episode(n).add(melody(10 + n, 6 + 4 * n, notes)) for n in range(4)]
    for n, episode in enumerate(episodes):
        episode.add(melody(1, 20, notes), mark="INTRO").add(melody(20 + n, 65, notes))
    check(episodes, within_ms=1000)
