from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.store import runners, runs, tables, tokens
from reproducers.protocol import MAX_BODY_BYTES, Progress
from tests.support import results
from tests.support.bot import GPU, TITLE, claim_of, report


def token_for(bot, name, *repositories):
    with bot.database.write() as connection:
        return tokens.add(connection, name, repositories)


def wait_until_polling(bot):
    def online():
        with bot.database.read() as connection:
            return runners.online(connection)

    bot.hub.wait_for(online)


@pytest.fixture
def held(bot):
    bot.say(bot.open(), "/reproduce")
    return bot.claim()


def test_every_route_needs_a_token(bot, held):
    for token in ("", "wrong", "é"):
        answers = [
            bot.call("claim", claim_of(), token),
            bot.beat(held, token=token),
            bot.beat(held, "yield", token=token),
            bot.beat(held, "result", token=token),
            bot.download(held, b"", token=token),
        ]
        assert [answer.status_code for answer in answers] == [401] * 5


def test_a_token_claims_only_from_the_repositories_that_it_names(bot):
    bot.say(bot.open(), "/reproduce")
    assert bot.claim(token=token_for(bot, "other", "example/other", "exampl/*")) is None
    assert bot.claim(token=token_for(bot, "job", "example/other"), run=bot.runs()[0].id) is None
    assert bot.claim(token=token_for(bot, "ours", "example/*"))


def test_only_the_holder_reports_on_a_run(bot, held):
    other = token_for(bot, "other", "example/*")
    for lease, token in [(held.lease, {"token": other}), ("guessed\0é", {})]:
        posing = held.model_copy(update={"lease": lease})
        assert bot.beat(posing, **token).status_code == 409
        assert bot.beat(posing, "yield", **token).status_code == 409
        assert bot.deliver(posing, results.regression(), **token) == 409
    assert bot.beat(held.model_copy(update={"run": "no%00such"})).status_code == 409
    assert bot.beat(held).json == {"action": "continue"}


def test_a_revoked_token_is_refused_and_its_run_is_queued_again(bot):
    token = token_for(bot, "box", "example/widget")
    bot.say(bot.open(), "/reproduce")
    held = bot.claim(token=token)
    with bot.database.write() as connection:
        tokens.revoke(connection, "box")
    assert bot.deliver(held, results.regression(), token=token) == 401
    assert bot.claim().run == held.run


@pytest.mark.parametrize(
    ("options", "lacking", "having"),
    [
        ("--gpus 2", {"gpus": 1}, {"gpus": 2}),
        ("--cpus 8", {"cores": 4}, {"cores": 8}),
        ("--runner ARM", {"labels": ["x86"]}, {"labels": ["arm"]}),
        ("--network", {}, {"network": True}),
    ],
)
def test_a_run_goes_to_a_runner_that_suits_it_and_holds_up_no_other(bot, options, lacking, having):
    bot.say(bot.open(), f"/reproduce {options}")
    bot.say(bot.open(), "/reproduce")
    particular, plain = bot.runs()
    assert bot.claim(**lacking).run == plain.id
    assert bot.claim(**lacking) is None
    assert bot.claim(**having).run == particular.id


def test_repositories_take_turns(bot):
    bot.say(bot.open(), "\n".join(f"/reproduce 1.{minor} 2.0" for minor in range(5)))
    bot.claim()
    other = bot.hub.open_issue(bot.hub.add_repository("example/gadget"), TITLE, report())
    bot.say(other, "/reproduce 1.0 2.0\n/reproduce 1.1 2.0")
    order = [bot.claim().plan.project.package for _ in range(6)]
    assert order == ["widget", "gadget", "widget", "gadget", "widget", "widget"]


def test_a_run_that_no_runner_suits_does_not_let_a_newcomer_jump_the_queue(bot):
    bot.say(bot.open(), "/reproduce --runner absent")
    bot.say(bot.open(), "\n".join(f"/reproduce 1.{minor} 2.0" for minor in range(5)))
    for _ in range(3):
        bot.claim()
    other = bot.hub.open_issue(bot.hub.add_repository("example/gadget"), TITLE, report())
    bot.say(other, "\n".join(f"/reproduce 1.{minor} 2.0" for minor in range(3)))
    order = [bot.claim().plan.project.package for _ in range(5)]
    assert order == ["widget", "gadget", "widget", "gadget", "gadget"]


def test_cards_of_different_models_do_not_add_up(bot):
    bot.say(bot.open(), "/reproduce --gpus 2")
    claim = claim_of(gpus=2)
    cards = (GPU, GPU.model_copy(update={"model": "Another"}))
    mixed = claim.model_copy(update={"machine": claim.machine.model_copy(update={"gpus": cards})})
    assert [bot.call("claim", each).status_code for each in (mixed, claim)] == [204, 200]


def test_a_long_bisection_gives_way_to_a_short_run_and_goes_on_after_it(bot):
    issue = bot.open()
    bot.say(issue, "/bisect")
    bisection = bot.claim()
    bot.say(issue, "/reproduce")
    bot.change(tables.runs, queued_at=tables.runs.c.queued_at - 10)
    assert bot.beat(bisection).json == {"action": "continue"}
    bot.change(tables.runs, started_at=1)
    assert bot.beat(bisection).json == {"action": "yield"}
    assert bot.beat(bisection, "yield", checkpoint="half\0way").status_code == 204
    assert bot.claim().plan.kind == "compare"
    resumed = bot.claim()
    assert (resumed.run, resumed.checkpoint) == (bisection.run, "half\0way")
    bot.change(tables.runs, started_at=1)
    assert bot.beat(resumed).json == {"action": "continue"}


def test_a_waiting_runner_gets_a_run_as_it_is_queued(bot):
    issue = bot.open()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bot.claim, wait=20)
        wait_until_polling(bot)
        bot.say(issue, "/reproduce")
        assert waiting.result().run == bot.runs()[0].id


def test_each_run_goes_to_one_of_many_runners(bot):
    bot.say(bot.open(), "\n".join(f"/reproduce 1.{minor} 2.0" for minor in range(5)))
    with ThreadPoolExecutor(12) as pool:
        claimed = [held.run for held in pool.map(bot.claim, "abcdefghijkl") if held]
    assert sorted(claimed) == sorted(run.id for run in bot.runs())


def test_a_result_that_is_sent_again_is_accepted_and_changes_nothing(bot, held):
    assert bot.deliver(held, results.regression()) == 204
    assert bot.deliver(held, results.bisection()) == 204
    [comment] = bot.comments(bot.repository.issues[1])
    assert "17× slower" in comment


def test_the_stored_plan_is_the_approved_one_whatever_the_runner_says(bot, held):
    bot.deliver(held, results.regression())
    with bot.database.read() as connection:
        assert runs.result_of(connection, held.run).plan == held.plan != results.plan()


def test_what_a_runner_sends_is_checked_and_bounded(bot, held):
    route = f"runs/{held.run}/result"
    assert bot.call(route, "{").status_code == 400
    wrong = bot.call(route, '{"lease": "", "result": {"verdict": "great"}}')
    assert (wrong.status_code, "result.verdict" in wrong.json["error"]) == (400, True)
    assert bot.call(route, b" " * (MAX_BODY_BYTES + 1)).status_code == 413
    assert bot.call("claim", claim_of(labels=["x" * 50_000])).status_code == 413
    assert bot.deliver(held, results.regression(deciding=99)) == 422
    assert bot.deliver(held, results.regression(problem="a\0b", headline="c\0d")) == 204


def test_the_progress_log_keeps_the_latest_lines(bot, held):
    with bot.database.write() as connection:
        for number in range(runs.LOG_LINES):
            runs.log(connection, held.run, 0, "sampling", f"Round {number}")
    for done in (1, 2):
        bot.beat(held, progress=Progress(stage="explaining", message="Last\0", done=done))
    with bot.database.read() as connection:
        lines = [line.message for line in runs.log_of(connection, held.run)]
    assert (len(lines), lines[0], lines[-1]) == (runs.LOG_LINES, "Round 1", "Last")
    assert bot.runs()[0].progress.done == 2
