import { showError } from "./elements.js";

let isRequestPending = false;

// Go to the `location` in the response of `sendRequest`, or show its error in `errorAlert`.
// A call is ignored while another is pending, so that a double click creates one meet.
export async function navigateAfter(sendRequest, errorAlert) {
  if (isRequestPending) return;
  isRequestPending = true;
  errorAlert.hidden = true;
  try {
    location.assign((await sendRequest()).location);
  } catch (error) {
    showError(errorAlert, error.message);
  }
  isRequestPending = false;
}
