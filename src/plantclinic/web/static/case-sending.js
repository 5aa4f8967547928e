// Sends a new case. Its FormData holds a `key`, so sending it again can never store it twice.
import { post } from "./posting.js";

/** Resolves to {id, address}. Rejects with a Refused, or with another error where no answer came. */
export function send(formData) {
  return post("/consultations", formData);
}
