// What the book adds to JupyterLab. Any notebook can be presented. Otherwise, other people's are left as they are.
import { addDeck } from "./deck/command.js";
import { element } from "./element.js";
import { FIGURE, figureRenderer, isFigure } from "./figure.js";
import { keepPlaceOnRunAll, usesTheBook } from "./run_all.js";

const ROOM = 780; // px; a figure of 640, with the prompts and margins beside it
const KINDS = { exercises: "Sheet", "exercises/solutions": "Solutions", lectures: "Lecture" };

export async function makePlugin(borrow) {
  const [{ NotebookActions }, lumino, { JSONExt }, { CommandToolbarButton, ICommandPalette }] = await Promise.all(
    ["@jupyterlab/notebook", "@lumino/widgets", "@lumino/coreutils", "@jupyterlab/apputils"].map(borrow),
  );
  const Figure = figureRenderer(lumino, JSONExt);

  function activate(app, palette) {
    for (const sheet of ["style.css", "deck/deck.css"])
      document.head.append(element("link", { rel: "stylesheet", href: new URL(sheet, import.meta.url) }));
    keepPlaceOnRunAll(NotebookActions);
    app.docRegistry.addWidgetExtension("Notebook", { createNew: panel => showFigures(app, panel) });
    app.docRegistry.addWidgetExtension("Notebook", { createNew: panel => void makeRoom(app, panel) });
    app.docRegistry.addWidgetExtension("Notebook", { createNew: openUnchanged });
    app.docRegistry.addWidgetExtension("Notebook", { createNew: nameTheTab });
    addDeck(app, palette, { NotebookActions, CommandToolbarButton });
  }

  /** A kernel writes its version and its own name into the notebook as it starts. That is no change to ask about. */
  function openUnchanged({ content, model }) {
    const usual = model.setMetadata.bind(model);
    model.setMetadata = (key, value) => {
      const { dirty } = model;
      const sameKernel = key === "kernelspec" && value?.name === model.getMetadata(key)?.name;
      usual(key, value);
      if ((sameKernel || key === "language_info") && usesTheBook(content)) model.dirty = dirty;
    };
  }

  /** A chapter, its sheet and its lecture share a file name. A new label would rename the file, so the stylesheet adds a word. */
  function nameTheTab({ title, content, context }) {
    const name = () => {
      const folder = Object.keys(KINDS).find(folder => new RegExp(`(^|/)${folder}/[^/]*$`).test(context.path));
      title.dataset = { ...title.dataset, kind: folder && usesTheBook(content) ? KINDS[folder] : "" };
    };
    context.ready.then(name);
    context.pathChanged.connect(name);
  }

  /** In a narrow window, fold the file browser away as a chapter opens. Its tab brings it back. */
  async function makeRoom(app, panel) {
    await Promise.all([app.restored, panel.context.ready, panel.revealed]);
    await new Promise(requestAnimationFrame);
    if (panel.isVisible && usesTheBook(panel.content) && panel.node.clientWidth < ROOM) app.shell.collapseLeft?.();
  }

  /** JupyterLab picks a renderer by an output's types alone, and a figure's types are those of any widget. */
  function showFigures(app, panel) {
    const { rendermime } = panel.content;
    const runAll = () => {
      app.shell.activateById(panel.id);
      return app.commands.execute("notebook:run-all-cells");
    };
    rendermime.addFactory({ safe: true, mimeTypes: [FIGURE], createRenderer: () => new Figure(panel, runAll) });
    const usual = rendermime.preferredMimeType.bind(rendermime);
    rendermime.preferredMimeType = (data, safety) => (isFigure(data) ? FIGURE : usual(data, safety));
  }

  return { id: "kwik-teach:reader", autoStart: true, optional: [ICommandPalette], activate };
}
