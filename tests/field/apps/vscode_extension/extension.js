// Makes the scripted model the Chat view's default participant, so that no sign-in is needed.
const fs = require("fs");
const vscode = require("vscode");

async function answer(request, context, stream, token) {
  const content = [{ type: "text", text: request.prompt }];
  for (const { value } of request.references.filter((each) => each.value?.mimeType)) {
    const url = `data:${value.mimeType};base64,${Buffer.from(await value.data()).toString("base64")}`;
    content.push({ type: "image_url", image_url: { url } });
  }
  const earlier = context.history.filter((each) => each.prompt).map((each) => ({ role: "user", content: each.prompt }));
  const abort = new AbortController();
  token.onCancellationRequested(() => abort.abort());
  const response = await fetch(`${process.env.MODEL_URL}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ stream: true, messages: [...earlier, { role: "user", content }] }),
    signal: abort.signal,
  });
  if (!response.ok) {
    return { errorDetails: { message: (await response.json()).error.message } };
  }
  let rest = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (rest + text).split("\n\n");
    rest = events.pop();
    for (const event of events.filter((each) => each.startsWith("data: {"))) {
      const { content, tool_calls } = JSON.parse(event.slice("data: ".length)).choices[0].delta;
      stream.markdown(content ?? "");
      for (const call of tool_calls ?? []) {
        const { command, description } = JSON.parse(call.function.arguments);
        const input = { command, explanation: description, goal: description, isBackground: false, mode: "sync" };
        const options = { input, toolInvocationToken: request.toolInvocationToken };
        await vscode.lm.invokeTool("run_in_terminal", options, token).catch(() => {});
        stream.markdown("That was all for this turn.");
      }
    }
  }
}

async function openChat() {
  await vscode.lm.selectChatModels({ vendor: "copilot" });
  const turns = JSON.parse(fs.readFileSync(process.env.EARLIER));
  const previousRequests = turns.map(([request, response]) => ({ request, response }));
  await vscode.commands.executeCommand("workbench.action.chat.open", { previousRequests });
  fs.writeFileSync(process.env.READY_FILE, "");
}

exports.activate = () => {
  const model = {
    id: "helper",
    name: "helper",
    family: "helper",
    version: "1",
    maxInputTokens: 100000,
    maxOutputTokens: 10000,
    isDefault: true,
    isUserSelectable: true,
    capabilities: { toolCalling: true, imageInput: true },
  };
  vscode.lm.registerLanguageModelChatProvider("copilot", {
    provideLanguageModelChatInformation: () => [model],
    provideLanguageModelChatResponse: async () => {},
    provideTokenCount: async () => 1,
  });
  vscode.chat.createChatParticipant("scripted.default", answer);
  openChat(); // Not awaited, since it waits for this activation to end.
};
