// Given: the help desk itself. It knows nothing of MCP.

export interface Ticket {
  id: string;
  queue: string;
  text: string;
  open: boolean;
}

export class Desk {
  /** In Markdown. */
  readonly refundPolicy: string;
  private readonly tickets: Ticket[];

  constructor(refundPolicy: string, tickets: Ticket[]) {
    this.refundPolicy = refundPolicy;
    this.tickets = tickets;
  }

  find(id: string): Ticket | undefined {
    return this.tickets.find((ticket) => ticket.id === id);
  }

  search(query: string): Ticket[] {
    return this.tickets.filter(({ text }) => text.toLowerCase().includes(query.toLowerCase()));
  }

  close(ticket: Ticket): void {
    ticket.open = false;
  }

  /** The number of open tickets in each queue. */
  queueSizes(): Record<string, number> {
    const sizes = new Map<string, number>();
    for (const { queue, open } of this.tickets) {
      sizes.set(queue, (sizes.get(queue) ?? 0) + Number(open));
    }
    return Object.fromEntries(sizes);
  }

  replyInstructions({ id, text }: Ticket, tone = "friendly"): string {
    return `Draft a ${tone} reply to ticket ${id}. Promise no date. The customer wrote:\n${text}`;
  }

  handoverInstructions(): string {
    const ids = this.tickets.filter(({ open }) => open).map(({ id }) => id);
    return `Write a note for the next shift, with one line for each of: ${ids.join(", ")}.`;
  }
}

export function sampleDesk(): Desk {
  return new Desk("# Refunds\n\nIn full within 30 days. After that, as credit.", [
    { id: "T-101", queue: "billing", text: "I was charged twice in March.", open: true },
    { id: "T-102", queue: "shipping", text: "The parcel arrived wet.", open: true },
    { id: "T-103", queue: "billing", text: "Please resend my invoice.", open: false },
  ]);
}
