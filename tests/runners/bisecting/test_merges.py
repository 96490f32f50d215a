"""Where a search goes when the commit at fault is a merge."""

from reproducers.rendering import render_result
from reproducers.rendering.charts import in_order
from tests.support.bisections import FAST, SLOW, pairs
from tests.support.simulated_bisections import BROKEN

TOPIC = "refs/heads/topic"


def test_the_search_goes_on_inside_a_merge(world):
    main = world.commits(FAST, FAST, FAST)
    topic = world.commits(*[FAST] * 5, *[SLOW] * 4, ref=TOPIC, parent=main[0])
    (merge,) = world.commits(SLOW, merge=topic[-1], title="Merge the topic")
    later = world.commits(SLOW, SLOW)

    result = world.search(world.plan(main[0], later[-1]))

    assert pairs(result) == [(topic[4], topic[5])]
    assert result.bisection.steps[0].merge == merge
    assert result.bisection.stopped is None
    assert f"came in with the merge {merge[:8]}, `Merge the topic`" in render_result(result)
    sides = [point.side for point in in_order(result.bisection)]
    assert sides == sorted(sides, reverse=True)


def test_a_merge_inside_a_merge_is_searched_too(world):
    main = world.commits(FAST, FAST)
    (topic,) = world.commits(FAST, ref=TOPIC, parent=main[0])
    inner = world.commits(FAST, SLOW, SLOW, ref="refs/heads/inner", parent=topic)
    (tip,) = world.commits(SLOW, ref=TOPIC, merge=inner[-1])
    (merge,) = world.commits(SLOW, merge=tip)
    result = world.search(world.plan(main[0], merge))
    assert pairs(result) == [(inner[0], inner[1])]
    assert result.bisection.steps[0].merge == merge


def test_a_merge_stays_the_answer_when_its_branch_alone_is_fast(world):
    main = world.commits(FAST, FAST)
    topic = world.commits(FAST, FAST, ref=TOPIC, parent=main[0])
    (merge,) = world.commits(SLOW, merge=topic[-1])
    result = world.search(world.plan(main[0], merge))
    assert pairs(result) == [(main[1], merge)]
    assert "the merge itself, or from the two sides together" in result.bisection.stopped


def test_a_merge_stays_the_answer_when_its_branch_does_not_build(world):
    main = world.commits(BROKEN, FAST)
    topic = world.commits(BROKEN, BROKEN, ref=TOPIC, parent=main[0])
    (merge,) = world.commits(SLOW, merge=topic[-1])
    result = world.search(world.plan(main[1], merge))
    assert pairs(result) == [(main[1], merge)]
    assert "the build is broken" in result.bisection.stopped


def test_an_older_slowdown_that_a_branch_took_in_is_not_blamed(world):
    main = world.commits(1, 4, 4)
    (start,) = world.commits(1, ref=TOPIC, parent=main[0])
    (caught_up,) = world.commits(4, ref=TOPIC, parent=start, merge=main[1])
    (own,) = world.commits(12, ref=TOPIC)
    (merge,) = world.commits(12, merge=own)
    assert pairs(world.search(world.plan(main[2], merge))) == [(caught_up, own)]


def test_a_suspected_merge_is_searched_inside(world):
    main = world.commits(FAST, FAST)
    topic = world.commits(FAST, SLOW, SLOW, ref=TOPIC, parent=main[1])
    (merge,) = world.commits(SLOW, merge=topic[-1])
    result = world.search(world.plan(main[0], merge, claim={"suspects": [merge]}))
    assert pairs(result) == [(topic[0], topic[1])]


def test_a_good_end_that_came_in_through_a_pull_starts_the_search(world):
    main = world.commits(SLOW, SLOW)
    pulled = world.commits(FAST, FAST, SLOW, SLOW, ref=TOPIC, parent=main[0])
    (merge,) = world.commits(SLOW, merge=pulled[-1])
    assert pairs(world.search(world.plan(pulled[0], merge))) == [(pulled[1], pulled[2])]
