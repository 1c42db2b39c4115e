// Why a connection was closed, in a player's words.

/**
 * @typedef {object} Ending
 * @property {string} name
 * @property {string} words
 * @property {boolean} [isPassing] Whether joining again at once is likely to work, and welcome.
 * @property {boolean} [isFinal] Whether joining again from this page cannot work.
 */

/** By code. @type {Ending[]} */
export const CLOSES = [
  { name: 'Lost', words: 'The connection to the host was lost.', isPassing: true },
  { name: 'Left', words: 'You left the session.' },
  { name: 'HostStopped', words: 'The host ended the session.' },
  { name: 'WrongVersion', words: 'The host runs another version of Tidehost. Both of you need the same one.', isFinal: true },
  { name: 'WrongSecret', words: 'The host does not accept this invite or link: it may have been revoked. Ask for a new one.', isFinal: true },
  { name: 'Full', words: 'The session is full. Try again when someone has left.' },
  { name: 'TakenOver', words: 'You joined from another tab or browser, so this one has stopped.' },
  { name: 'Malformed', words: 'The host could not read what this page sent. Reload the page.' },
  { name: 'Flooding', words: 'This page sent input faster than the host allows.', isPassing: true },
  { name: 'NotReading', words: 'This page fell too far behind the host.', isPassing: true },
  { name: 'NoHello', words: 'Joining took too long.', isPassing: true },
  { name: 'Kicked', words: 'The host kicked you out. It is not a ban: you can join again in 20 seconds.' },
  { name: 'Banned', words: 'The host has banned you.', isFinal: true },
  { name: 'SessionEnded', words: 'This session has ended.' },
  { name: 'SessionFailed', words: 'This session has ended because of a bug in the host.' },
  { name: 'WrongGame', words: 'The host runs another game, or another version of this one.', isFinal: true },
];
export const LOST = 0;
export const LEFT = 1;
export const MALFORMED = 7;

/** @type {(code: number, phrase?: string) => Ending} */
export const endingOf = (code, phrase) =>
  CLOSES[code] ?? { name: 'Unknown', words: `The host closed the connection: ${phrase || code}.` };
