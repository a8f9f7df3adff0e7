// What is typed or chosen but not yet sent. It lasts as long as the tab.

const key = (id) => `moviefinder-draft-${id ?? ""}`;

/** A conversation's `text`, and its `answers` by question id. A new conversation has no id. */
export const draftOf = (id) => ({ text: "", answers: {}, ...JSON.parse(sessionStorage.getItem(key(id))) });

export function keepDraft(id, change) {
  sessionStorage.setItem(key(id), JSON.stringify({ ...draftOf(id), ...change }));
}

export const dropDraft = (id) => sessionStorage.removeItem(key(id));
