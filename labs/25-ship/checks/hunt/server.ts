// The tools of a server under test. It has at most one bug.

import {
  fieldsOf,
  type Json,
  type JsonObject,
  parseJson,
  type ServerSetup,
  textOf,
} from "../../../../grader/author.ts";
import { definitions, EXTRA_TOOL, MAX_SEATS } from "./definitions.ts";
import { type Fault, REASONS, type Reason, type Trait, type Variant } from "./variants.ts";

export type Setup = ServerSetup<Trait, Variant>;

type Answer = { result: object } | { error: { code: number; message: string } };

interface Show {
  id: string;
  title: string;
  seats: number;
  free: number;
}

interface Booking {
  ticket: string;
  show: Show;
  seats: number;
}

export class Server {
  private readonly setup: Setup;
  private readonly shows: [Show, Show] = [
    { id: "hamlet", title: "Hamlet", seats: 10, free: 10 },
    { id: "tosca", title: "Tosca", seats: 3, free: 3 },
  ];
  private bookings: Booking[] = [];
  private readonly cancelled: Booking[] = [];
  private sold = 0;

  constructor(setup: Setup) {
    this.setup = setup;
  }

  exchange(lines: string[]): string[] {
    return lines.map((line) => {
      const { id, method, params } = fieldsOf(parseJson(line));
      const answer =
        method === "tools/list"
          ? this.listTools()
          : this.call(textOf(params?.name), fieldsOf(params?.arguments));
      return JSON.stringify({ jsonrpc: "2.0", id, ...answer });
    });
  }

  private readonly has = (fault: Fault, where?: string): boolean =>
    this.setup.variant?.fault === fault && this.setup.variant.where === where;

  private listTools(): Answer {
    if (this.has("listFails")) {
      return { error: { code: -32603, message: "Date cannot be represented in JSON Schema" } };
    }
    return { result: { tools: definitions(this.setup, this.has) } };
  }

  private call(name: string, { show, seats, ticket }: JsonObject): Answer {
    if (name === "list_shows") return this.listShows();
    if (name === "book_seats") return this.book(show, seats);
    if (name === "cancel_booking") return this.cancel(ticket);
    if (name === EXTRA_TOOL && this.setup.style.extends)
      return this.success(name, { hours: "9-5" });
    return { error: { code: -32602, message: "There is no such tool" } };
  }

  private listShows(): Answer {
    const shows = this.shows.map(({ id, title, free }) => ({ id, title, free, ...this.more() }));
    if (this.setup.style.reverses) shows.reverse();
    return this.success("list_shows", { shows });
  }

  private book(id: Json, wanted: Json): Answer {
    const { has, shows } = this;
    const show = shows.find((each) => each.id === id);
    const seats = typeof wanted === "number" ? wanted : Number.NaN;
    if (!show) {
      // As in the real server, the limits are tested before the show is looked for.
      if (!this.isWithinLimits(seats)) return this.refusal("limit");
      if (has("takesAnyway", "show")) shows[0].free--;
      return this.refusal("show");
    }
    const reason = !this.isWithinLimits(seats) ? "limit" : seats > this.room(show) && "full";
    if (reason) {
      if (has("takesAnyway", reason) && seats > 0) show.free = Math.max(0, show.free - seats);
      return this.refusal(reason);
    }

    const taken = has("takesNone") ? 0 : has("takesOne") ? 1 : seats;
    const from = has("takesFromAll") ? shows : [has("takesFromFirst") ? shows[0] : show];
    for (const each of from) each.free -= taken;
    const number = has("ticketFromArguments") ? `${show.id}${seats}` : ++this.sold;
    const { style, word } = this.setup;
    const ticket = style.talks ? `${word.toUpperCase()} #${number}` : `${number}-${word}`;
    this.bookings.push({ ticket, show, seats });
    return this.success("book_seats", {
      ticket,
      show: has("reportsFirst") ? shows[0].id : show.id,
      seats: has("reportsOne") ? 1 : seats,
    });
  }

  private isWithinLimits(seats: number): boolean {
    if (!Number.isInteger(seats))
      return this.has("acceptsFraction") && seats > 1 && seats < MAX_SEATS;
    if (seats < 0) return this.has("acceptsNegative");
    if (seats === 0) return this.has("acceptsZero");
    if (seats === 1) return !this.has("refusesOne");
    if (seats === MAX_SEATS) return !this.has("refusesLimit");
    return seats <= MAX_SEATS + Number(this.has("acceptsOneMore"));
  }

  /** How many seats of the show it is willing to book. */
  private room({ seats, free }: Show): number {
    if (this.has("forgetsEarlier")) return seats;
    if (this.has("waitsForSoldOut") && free > 0) return seats;
    return free + Number(this.has("overbooks")) - Number(this.has("keepsLast"));
  }

  private cancel(ticket: Json): Answer {
    const booking = this.bookings.find((each) => each.ticket === ticket);
    if (!booking) {
      const other = this.has("freesAnyway") ? this.bookings.shift() : undefined;
      if (other) other.show.free += other.seats;
      const earlier = this.cancelled.find((each) => each.ticket === ticket);
      if (earlier && this.has("freesAgain")) earlier.show.free += earlier.seats;
      return this.refusal(earlier ? "cancelled" : "ticket");
    }
    this.cancelled.push(booking);
    for (const { show, seats } of this.freedBy(booking)) {
      const to = this.has("freesForFirst") ? this.shows[0] : show;
      to.free += this.has("freesOne") ? 1 : seats;
    }
    if (!this.has("keepsTicket")) this.bookings = this.bookings.filter((it) => it !== booking);
    if (this.has("refusesAnyway")) return this.refusal("ticket");
    const whole = { ...booking, show: booking.show.id };
    return this.success("cancel_booking", this.setup.style.withholds ? { cancelled: true } : whole);
  }

  private freedBy(booking: Booking): Booking[] {
    if (this.has("freesNone")) return [];
    if (this.has("freesOldest")) return this.bookings.slice(0, 1);
    if (this.has("freesNewest")) return this.bookings.slice(-1);
    return this.has("freesAll") ? this.bookings : [booking];
  }

  private success(tool: string, data: object): Answer {
    const { style, word } = this.setup;
    const extra = this.has("extraKey", tool) && { internalId: 7 };
    const structuredContent = { ...data, ...this.more(), ...extra };
    const said = style.talks ? `Theatre ${word} has done that.` : JSON.stringify(structuredContent);
    const text = this.has("emptyText", tool) ? "" : said;
    const content = this.content(this.has("noText", tool) ? undefined : text);
    return { result: { content, structuredContent, isError: style.spellsOut ? false : undefined } };
  }

  private refusal(reason: Reason): Answer {
    const { style, word } = this.setup;
    const message = style.talks ? `Theatre ${word} says no.` : `You gave ${REASONS[reason]}.`;
    if (this.has("rpcError", reason)) return { error: { code: -32602, message } };
    const text = this.has("emptyReason", reason) ? "" : message;
    const content = this.content(this.has("noReason", reason) ? undefined : text);
    const isError = this.has("noFlag", reason) ? undefined : true;
    const structuredContent = isError && style.elaborates ? { reason } : undefined;
    return { result: { content, structuredContent, isError } };
  }

  private content(text: string | undefined): object[] {
    const blocks = text === undefined ? [] : [{ type: "text", text }];
    const link = { type: "resource_link", uri: "tickets://terms", name: "terms" };
    if (!this.setup.style.elaborates) return blocks;
    const all = [...blocks, ...(text ? [{ type: "text", text: "Enjoy the show." }] : []), link];
    return this.setup.style.reverses ? all.reverse() : all;
  }

  private more(): object {
    return this.setup.style.elaborates ? { theatre: this.setup.word } : {};
  }
}
