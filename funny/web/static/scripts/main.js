// Starts the page. Each tab's script exports `open`, which shows it as the address says.
import { $ } from "./dom.js";
import "./forms.js";
import { watchModels } from "./models.js";
import { startNavigation } from "./navigation.js";
import "./moving_picture.js";
import { loadPlotly } from "./plotting.js";
import "./shelf.js";
import { sync } from "./state.js";
import { open as analyse } from "./analyse/tab.js";
import { open as explore } from "./explore/tab.js";
import { open as characters } from "./characters/tab.js";
import { open as learn } from "./learn/tab.js";
import { open as viewer } from "./viewer/tab.js";
import { open as scenes } from "./scenes/tab.js";

// Gradio may build the page after this script has run.
(function start() {
  if (!$("#tab-scenes") || !$("#results") || !$("#tabs")) return setTimeout(start, 20);
  startNavigation({ analyse, explore, characters, learn, viewer, scenes });
  watchModels();
  sync();
  setTimeout(loadPlotly, 300);
})();
