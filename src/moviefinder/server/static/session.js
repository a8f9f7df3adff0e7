// The token that this tab signed in with, and signing out of every tab.

const TOKEN = "moviefinder-token";
const SIGNED_OUT = "moviefinder-signed-out";

export const token = () => sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN);

export function keepToken(given, isForGood) {
  (isForGood ? localStorage : sessionStorage).setItem(TOKEN, given);
}

export function forgetToken() {
  sessionStorage.removeItem(TOKEN);
  localStorage.removeItem(TOKEN);
}

export function signOut() {
  forgetToken();
  localStorage.setItem(SIGNED_OUT, Date.now());
  followSignOut();
}

/** The time is stored, not broadcast, so that a tab that was asleep or elsewhere learns of it too. */
function followSignOut() {
  const [known, last] = [sessionStorage.getItem(SIGNED_OUT), localStorage.getItem(SIGNED_OUT) ?? ""];
  if (known !== null && known !== last) {
    const ours = Object.keys(sessionStorage).filter((key) => key.startsWith("moviefinder-"));
    ours.forEach((key) => sessionStorage.removeItem(key));
    location.replace(location.pathname);
  }
  sessionStorage.setItem(SIGNED_OUT, last);
}

addEventListener("storage", followSignOut);
addEventListener("pageshow", followSignOut);
followSignOut();
