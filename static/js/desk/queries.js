// Sends the answers that an earlier page left behind.

import { Outbox } from "./outbox.js";

new Outbox().sync();
