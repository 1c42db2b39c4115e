// What the host has said of encounters. A replica keeps one.

/** @import { Board, Dispatch, Forecast, Refusal, Round } from './wire.js' */

const MAX_ROUNDS_KEPT = 8;

export class Encounters {
  /** By land. @type {Map<number, Board>} */
  boards = new Map();
  /** By land, the newest first. @type {Map<number, Round[]>} */
  rounds = new Map();
  /** The newest. @type {Forecast | null} */
  forecast = null;
  /** Why the last declaration did not stand, until another does or a round passes. @type {Refusal | null} */
  refusal = null;
  /** Counts the dispatches, so that a panel can tell when to draw again. */
  version = 0;

  /** @param {Dispatch} dispatch */
  receive(dispatch) {
    this.version += 1;
    if (dispatch.type === 'Board') {
      this.boards.set(dispatch.board.land, dispatch.board);
    } else if (dispatch.type === 'Round') {
      const { round } = dispatch;
      // After a seek, earlier rounds come later, and some come twice.
      const others = this.rounds.get(round.land)?.filter(({ number }) => number !== round.number) ?? [];
      this.rounds.set(round.land, [round, ...others].sort((a, b) => b.number - a.number).slice(0, MAX_ROUNDS_KEPT));
      this.refusal = null;
    } else if (dispatch.type === 'Cleared') {
      this.boards.delete(dispatch.land);
      this.rounds.delete(dispatch.land);
    } else if (dispatch.type === 'Answer') {
      this.refusal = dispatch.refusal;
    } else {
      this.forecast = dispatch.type === 'Forecast' ? dispatch.forecast : null;
    }
  }
}
