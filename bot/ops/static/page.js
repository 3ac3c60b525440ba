// The server draws the page. This only asks for it again, and says so when that fails.
async function refresh() {
  try {
    const response = await fetch(location.origin + location.pathname, { signal: AbortSignal.timeout(5000) });
    if (!response.ok) throw new Error(await response.text());
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    document.querySelector("main").replaceWith(fresh.querySelector("main"));
  } catch (error) {
    const health = document.querySelector("#health");
    health.className = "bad";
    health.textContent = `These figures are old: ${error.message}`;
  }
  setTimeout(refresh, 2000);
}
setTimeout(refresh, 2000);
