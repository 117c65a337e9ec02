// Sets the formulas on a page of proofs. Each answer has a TeX of its own, so one student's macros reach no other's.

// None of these can make a link, set a style or load a file.
const PACKAGES = ["base", "ams", "newcommand", "boldsymbol", "braket", "cancel", "mathtools", "noundefined", "textmacros"];

function setFormulas(answer) {
  const { input, mathjax } = MathJax._;
  const InputJax = new input.tex_ts.TeX({ packages: PACKAGES, formatError: (_, error) => { throw error; } });
  const tex = mathjax.mathjax.document(document, { InputJax, OutputJax: MathJax.startup.output, enableMenu: false });
  for (const formula of answer.querySelectorAll(".math")) {
    try {
      formula.replaceChildren(tex.convert(formula.textContent, { display: formula.classList.contains("display") }));
    } catch (error) {
      formula.classList.add("unset"); // it stays as it was typed
      formula.title = error.message;
    }
  }
}

async function pageReady() {
  MathJax.startup.document.updateDocument();
  for (const answer of document.querySelectorAll(".written:has(.math)")) {
    setFormulas(answer);
    await new Promise(resume => setTimeout(resume));
  }
  document.body.dataset.ready = "";
}

window.MathJax = { options: { enableMenu: false }, svg: { fontCache: "none" }, startup: { typeset: false, pageReady } };
