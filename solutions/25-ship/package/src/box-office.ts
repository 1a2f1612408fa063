// Given: the shows and their bookings. Nothing here is about MCP.

import { createHmac } from "node:crypto";
import type { Settings } from "./settings.ts";

export interface Show {
  id: string;
  title: string;
  seats: number;
}

export interface Booking {
  ticket: string;
  show: string;
  seats: number;
}

export class BoxOffice {
  readonly settings: Settings;
  private readonly shows: Show[];
  private readonly bookings = new Map<string, Booking>();
  private sold = 0;

  constructor(shows: Show[], settings: Settings) {
    this.shows = shows;
    this.settings = settings;
  }

  list(): { id: string; title: string; free: number }[] {
    return this.shows.map(({ id, title, seats }) => {
      const booked = [...this.bookings.values()].filter(({ show }) => show === id);
      return { id, title, free: booked.reduce((free, each) => free - each.seats, seats) };
    });
  }

  book(show: string, seats: number): Booking {
    const free = this.list().find(({ id }) => id === show)?.free;
    if (free === undefined) throw new Error(`There is no show "${show}". Call list_shows.`);
    if (seats > free) throw new Error(`Only ${free} seats are free for "${show}".`);
    const booking = { ticket: this.sign(++this.sold), show, seats };
    this.bookings.set(booking.ticket, booking);
    return booking;
  }

  cancel(ticket: string): Booking {
    const booking = this.bookings.get(ticket);
    if (!booking) throw new Error(`No booking has the ticket "${ticket}". Was it cancelled?`);
    this.bookings.delete(ticket);
    return booking;
  }

  private sign(number: number): string {
    const signature = createHmac("sha256", this.settings.key).update(`${number}`).digest("hex");
    return `${number}-${signature.slice(0, 16)}`;
  }
}
