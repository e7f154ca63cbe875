// Pause and Stop. One that cannot be delivered is tried again until it is, or until the user takes it back.
import { call, chosen, newKey, sleep } from "./api.js";

const PATIENCE_MS = 4000;

export class Orders {
  waiting = null;

  constructor(onChange, onRefusal) {
    Object.assign(this, { onChange, onRefusal });
  }

  // It names its run, so that one which gets through late cannot stop the next.
  async give(action, run) {
    if (this.waiting?.action === "stop" || this.waiting?.action === action) return;
    const order = (this.waiting = { action, late: false });
    const [key, { place }] = [newKey(), chosen];
    while (this.waiting === order) {
      try {
        await call(action, { body: { run }, key, place, patienceMs: PATIENCE_MS });
        break;
      } catch (error) {
        if (error.status) {
          this.onRefusal(error);
          break;
        }
        order.late = true;
        this.onChange();
        await sleep(1000);
      }
    }
    if (this.waiting === order) this.cancel();
  }

  cancel() {
    this.waiting = null;
    this.onChange();
  }
}
