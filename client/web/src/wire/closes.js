// Why a connection was closed, in a player's words.

/**
 * @typedef {object} Ending
 * @property {string} name
 * @property {string} words
 * @property {boolean} [isPassing] Whether joining again at once is likely to work, and welcome.
 */

/** By code. @type {Ending[]} */
export const CLOSES = [
  { name: 'Lost', words: 'The connection to the host was lost.', isPassing: true },
  { name: 'Left', words: 'You left the session.' },
  { name: 'HostStopped', words: 'The host ended the session.' },
  { name: 'WrongVersion', words: 'The host runs another version of Tidehost. Both of you need the same one.' },
  { name: 'WrongSecret', words: 'The host does not accept this invite. Ask for a new one.' },
  { name: 'Full', words: 'The session is full. Try again when someone has left.' },
  { name: 'TakenOver', words: 'You joined from another tab or browser, so this one has stopped.' },
  { name: 'Malformed', words: 'The host could not read what this page sent. Reload the page.' },
  { name: 'Flooding', words: 'This page sent input faster than the host allows.', isPassing: true },
  { name: 'NotReading', words: 'This page fell too far behind the host.', isPassing: true },
  { name: 'NoHello', words: 'Joining took too long.', isPassing: true },
  { name: 'Kicked', words: 'The host removed you from the session.' },
  { name: 'Banned', words: 'The host has banned you.' },
  { name: 'SessionEnded', words: 'This session has ended.' },
  { name: 'SessionFailed', words: 'This session has ended because of a bug in the host.' },
];
export const LOST = 0;
export const LEFT = 1;
export const MALFORMED = 7;

/** @type {(code: number, phrase?: string) => Ending} */
export const endingOf = (code, phrase) =>
  CLOSES[code] ?? { name: 'Unknown', words: `The host closed the connection: ${phrase || code}.` };
