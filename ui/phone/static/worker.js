// Keeps the page's own files, so that it opens with no connection and can say so. Nothing of a run is kept.
const FILES = ["./", "page.css", "page.js", "api.js", "viewer.js", "orders.js", "confirm.js", "words.json", "icon-192.png"];

addEventListener("install", (event) => event.waitUntil(caches.open("page").then((cache) => cache.addAll(FILES))));
addEventListener("fetch", (event) => {
  if (new URL(event.request.url).pathname.startsWith("/api/")) return;
  const kept = async (otherwise) => (await caches.match(event.request)) ?? otherwise;
  event.respondWith(fetch(event.request).then((got) => (got.ok ? got : kept(got)), () => kept(Response.error())));
});
