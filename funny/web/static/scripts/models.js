// Says in the masthead which model is loading, or that the server has no room.
import { $ } from "./dom.js";

export async function watchModels() {
  const status = await fetch("api/status").then((reply) => reply.json()).catch(() => null);
  if (status) {
    $("#models").className = status.error ? "alert" : "";
    $("#models").textContent = status.error ?? status.busy ??
      (status.loading ? `Loading ${status.loading}. Each model is downloaded once.` : "");
  }
  if (!status?.ready) setTimeout(watchModels, 700);
}
