"""Who may use the phone page."""

from tools.remote.access import GUESSES, GUESSES_S, LINK_S, SESSION_S, Access


def test_links_and_sessions_expire_and_guesses_shut_out_only_links():
    now = [0.0]
    access = Access(lambda: now[0])
    session = access.pair(access.check(link := access.link("view")))
    assert not any(access.check(str(guess)) for guess in range(GUESSES)) and not access.check(link)
    assert access.check(session).right == "view"
    for now[0], good in ((GUESSES_S, [link, session]), (LINK_S, [session]), (SESSION_S, [])):
        assert [each for each in (link, session) if access.check(each)] == good
