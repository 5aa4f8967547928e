// Sends a question, and reads the events of its answer. EventSource cannot post.
const SILENCE_MS = 60000; // The server pings four times as often.

export async function* answerTo(fields) {
  const abort = new AbortController();
  const inTime = (promise) => {
    const timer = setTimeout(() => abort.abort(), SILENCE_MS);
    return promise.finally(() => clearTimeout(timer));
  };
  const response = await inTime(fetch("/ask/stream", { method: "POST", body: fields, headers: { Accept: "application/json" }, signal: abort.signal }));
  if (!response.ok) return yield await response.json();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  while (true) {
    const { done, value } = await inTime(reader.read());
    if (done) return;
    const events = (unread + value).split("\n\n");
    unread = events.pop();
    for (const event of events) if (event.startsWith("data: ")) yield JSON.parse(event.slice(6));
  }
}
