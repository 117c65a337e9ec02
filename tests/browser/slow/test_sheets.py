"""A sheet as a student meets it in JupyterLab, and a page of proofs as a lecturer meets it."""

from jupyterlab_driver import browse, notebook, open_notebook, require_chromium, run_all, serve
from made_up_class import BLANK, HOSTILE_PROOF, edited, grade, hand_in, proved
from playwright.sync_api import expect

ENDLESS = """def stubborn_game(n):
    while True:
        print("again")
        display("shown")

check("stubborn_game", stubborn_game, seconds=2)"""
TAB_WORDS = """[...document.querySelectorAll("#jp-main-dock-panel .lm-TabBar-tabLabel")]
    .filter(label => label.textContent == "05a_kwik.ipynb").map(label => getComputedStyle(label, "::before").content)"""


def test_a_sheet_opens_unrun_has_its_own_tab_and_survives_an_endless_loop(tmp_path):
    require_chromium()
    with serve(tmp_path) as address, browse(address) as page:
        open_notebook(page, address, "chapters/05a_kwik.ipynb")
        notebook(page).get_by_role("link", name="Exercises").first.click()
        expect(notebook(page)).to_contain_text("How to work on this sheet")
        page.wait_for_function(f"{TAB_WORDS}.join() == 'none,\"Sheet: \"'")
        expect(notebook(page).locator(".jp-CodeCell .jp-InputArea-prompt")).to_have_text(["[ ]:"] * 5)

        notebook(page).locator(".jp-CodeCell .cm-content").nth(2).fill(ENDLESS)
        run_all(page)
        outputs = notebook(page).locator(".jp-OutputArea")
        expect(outputs.nth(2)).to_contain_text("still running after 2 s")
        expect(outputs.nth(2)).to_contain_text("of its cell, in stubborn_game")
        assert outputs.nth(2).inner_text().count("shown'") == 20
        assert len(outputs.nth(2).inner_text()) < 5000
        expect(outputs.nth(4)).to_contain_text("ParityLearner: not attempted")


def test_a_page_of_proofs_sets_formulas_and_lets_no_answer_touch_another(tmp_path):
    require_chromium()
    honest = "$x \\le y$ and $\\mine$\n\n\\begin{align}a &= b\\\\ c &= d\\end{align}"
    answers = {"a": HOSTILE_PROOF, "b": honest, "c": "$\\frac{1$"}
    hand_in(
        tmp_path / "class", {f"{name}.ipynb": proved(edited(BLANK), text) for name, text in answers.items()}
    )
    grade(tmp_path / "class", "--out", tmp_path / "marks.csv")
    with browse((tmp_path / "marks-proofs/05a_kwik-proof-5.html").as_uri()) as page:
        page.locator("body[data-ready]").wait_for()
        hostile, honest, broken = page.locator("article").all()
        assert page.title() == "5a proof 5: the class's answers"
        assert page.locator("header svg").count() > 10
        assert hostile.locator("a, img, script, [href], [style*=fixed]").count() == 0
        assert "<script>" in hostile.inner_text()
        assert hostile.locator("[data-c='1D6FC']").count() == 1  # its own macro, for α
        assert [honest.locator(f"[data-c='{code}']").count() for code in ("2264", "2265", "1D6FC")] == [
            1,
            0,
            0,
        ]
        assert honest.locator(".math.display svg").count() >= 1
        assert "\\frac{1" in broken.inner_text()
