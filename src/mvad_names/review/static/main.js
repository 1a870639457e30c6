// Who is reviewing, which page is showing, and where a key press goes.

import { get, status, view } from "./api.js";
import { onApplied } from "./apply.js";
import { boardKeys, turnTo } from "./board.js";
import { $, dispatch, fill } from "./dom.js";
import { showHome } from "./home.js";
import { go } from "./movie.js";
import { playerKeys } from "./player.js";

function route() {
  const { movie = null, queue = "open", order = "doubt", question, position = 0 } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  Object.assign(view, { movie, token: null, queue, order, question });
  for (const id of ["home", "board", "undo", "redo"]) $(`#${id}`).hidden = true;
  turnTo(null);
  $("#back").hidden = !movie;
  $("#player").close();
  fill($("#movie-name"), movie);
  fill($("#movie-progress"));
  status("");
  document.title = `${movie ?? "Review"} · mvad-names`;
  if (movie) go({ position });
  else showHome();
}

function showSignIn() {
  const [dialog, input] = [$("#sign-in"), $("#sign-in input")];
  input.value = view.reviewer ?? localStorage.getItem("reviewer") ?? "";
  dialog.onclose = () => view.reviewer || dialog.showModal();
  $("#sign-in form").onsubmit = () => signIn(input.value.trim());
  dialog.showModal();
  input.select();
}

function signIn(name) {
  view.reviewer = name;
  sessionStorage.setItem("reviewer", name); // by tab, so that two people can share a browser
  localStorage.setItem("reviewer", name); // offered next time, since another spelling is another reviewer
  fill($("#reviewer"), name);
  route();
}

const showKeys = () => $("#keys").showModal();

document.onkeydown = (event) => {
  if ($("dialog[open]:not(#player)")) return;
  dispatch(event, $("#player").open ? playerKeys : { "?": showKeys, ...($("#board").hidden ? {} : boardKeys()) });
};
// A clicked button must not keep the focus, or Enter would press it again instead of accepting.
document.onmousedown = (event) => event.target.closest("button") && event.preventDefault();
window.onhashchange = () => view.reviewer && route();
// A question must not change under a reviewer who went on during the run.
onApplied(() => ($("#applying").open || !(view.question || $("dialog[open]"))) && route());
$("#reviewer").onclick = showSignIn;
$("#show-keys").onclick = showKeys;
$("#keys").onclick = () => $("#keys").close();

const name = sessionStorage.getItem("reviewer") ?? (await get("/api/reviewer")).name;
if (name) signIn(name);
else showSignIn();
