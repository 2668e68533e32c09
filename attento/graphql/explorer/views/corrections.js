// The correction log, newest first, and the dialog that blocks a phrase.
import { getOffset } from "../router.js";
import { executeQuery, CORRECTION_FIELDS } from "../api.js";
import { submitAndRefresh, renderCorrections } from "../mutations.js";
import { showDialog, renderField } from "../dialog.js";
import { h } from "../dom.js";
import { renderButton, renderEmpty, renderHeading, renderPager, renderInlineCode } from "../components.js";

const PAGE_SIZE = 50;
const QUERY = `query ($offset: Int!) { corrections(first: ${PAGE_SIZE + 1}, offset: $offset) { ${CORRECTION_FIELDS} } }`;

function showBlockDialog() {
  const input = h("input", { type: "text", required: true, maxlength: 1000 });
  showDialog({
    title: "Block a phrase",
    description: "No node may have it as its name or as an alias, now or later. Longer names that contain it stay.",
    content: renderField("Phrase", input),
    action: "Block",
    submit: () => submitAndRefresh("block", { phrase: input.value }),
  });
}

export default async function renderCorrectionLog(route) {
  const { corrections } = await executeQuery(QUERY, { offset: getOffset(route) });
  const pageRows = corrections.slice(0, PAGE_SIZE);
  return [
    renderHeading("Corrections", renderInlineCode("Every build replays them. Keep them in git with `attento correct export`.")),
    h("p.toolbar", renderButton("Block a phrase", showBlockDialog, { id: "block" })),
    h(
      "section.card",
      pageRows.length
        ? renderCorrections(pageRows)
        : renderEmpty("There are none yet. Start with Review, or open a node and correct it there."),
      renderPager(route, { size: PAGE_SIZE, rowCount: pageRows.length, hasMore: corrections.length > PAGE_SIZE }),
    ),
  ];
}
