// Modal dialogs, including the token prompt.
import { refreshView } from "./router.js";
import { fetchPermissions, storeTokenIfValid } from "./api.js";
import { setChildren, h } from "./dom.js";
import { renderButton, renderInlineCode } from "./components.js";

/** Resolves to whether `submit` succeeded. If it throws, the error is shown, and the dialog stays open. */
export function showDialog({ title, description, content, action, submit }) {
  const errorMessage = h("p.error-message", { role: "alert" });
  const confirmButton = h("button.primary", action);
  const handleSubmit = async (event) => {
    event.preventDefault();
    confirmButton.disabled = true;
    try {
      await submit();
      dialogElement.close("done");
    } catch (error) {
      setChildren(errorMessage, renderInlineCode(error.message));
    }
    confirmButton.disabled = false;
  };
  const actions = h(
    "p.actions",
    renderButton("Cancel", () => dialogElement.close()),
    confirmButton,
  );
  const form = h(
    "form",
    { onsubmit: handleSubmit },
    h("h2", title),
    h("p.description", renderInlineCode(description)),
    content,
    errorMessage,
    actions,
  );
  const dialogElement = h("dialog", { "aria-label": title }, form);
  document.body.append(dialogElement);
  dialogElement.showModal();
  dialogElement.querySelector("input")?.select();
  return new Promise((resolve) => {
    dialogElement.addEventListener("close", () => {
      dialogElement.remove();
      resolve(dialogElement.returnValue === "done");
    });
  });
}

export const renderField = (label, control) => h("label.field", h("span", label), control);

export async function updateAccessButton() {
  const permissions = await fetchPermissions().catch(() => null);
  document.getElementById("unlock").hidden = !permissions?.read || permissions.write;
}

export async function promptForToken() {
  const { fromLink } = await fetchPermissions();
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const isAccepted = await showDialog({
    title: fromLink ? "Unlock corrections" : "Enter the token",
    description: fromLink
      ? "Open the explorer link that `attento serve` or `attento demo` printed, or paste it here. Each start prints a new one."
      : "This server was started with `ATTENTO_TOKEN`. It is stored until you close this tab.",
    content: renderField(fromLink ? "Link or token" : "Token", input),
    action: "Unlock",
    async submit() {
      if (!(await storeTokenIfValid(input.value))) throw new Error("That is not this server's token.");
    },
  });
  updateAccessButton();
  return isAccepted;
}

export function renderTokenPrompt() {
  const handleUnlock = async () => (await promptForToken()) && refreshView();
  return h("div.error-panel", h("p", "This server requires its token."), renderButton("Enter the token", handleUnlock));
}
