export type PollOption = {
  id: string;
  /** Written by whoever made the poll, like the question. */
  label: string;
  votes: number;
  /** An https: URL or a data: URL. */
  picture?: string;
};

export type Poll = { id: string; question: string; closed: boolean; options: PollOption[] };

/** A method that cannot do its work throws an Error that says why, and changes nothing. */
export class Polls {
  readonly all: readonly Poll[];

  constructor(all: Poll[]) {
    this.all = all;
  }

  get(pollId: string): Poll {
    const poll = this.all.find(({ id }) => id === pollId);
    if (poll) return poll;
    const ids = this.all.map(({ id }) => id).join(", ");
    throw new Error(`There is no poll "${pollId}". The ids are: ${ids}`);
  }

  /** Counts one vote, and returns the poll. */
  vote(pollId: string, optionId: string): Poll {
    const poll = this.get(pollId);
    const option = poll.options.find(({ id }) => id === optionId);
    if (!option) throw new Error(`The poll has no option "${optionId}".`);
    if (poll.closed) throw new Error("The poll is closed, so this vote was not counted.");
    option.votes++;
    return poll;
  }

  /** Ends the voting, and returns the poll. */
  close(pollId: string): Poll {
    const poll = this.get(pollId);
    poll.closed = true;
    return poll;
  }
}

export function samplePolls(): Poll[] {
  return [
    {
      id: "lunch",
      question: "Where do we eat on Friday?",
      closed: false,
      options: [
        { id: "pizza", label: "Pizza", votes: 3, picture: circle("tomato") },
        { id: "salad", label: "The salad bar", votes: 1, picture: circle("seagreen") },
        { id: "fish", label: "Fish & chips", votes: 0, picture: circle("goldenrod") },
      ],
    },
    {
      id: "tags",
      question: "Is <b> or <strong> the better tag?",
      closed: false,
      options: [
        { id: "b", label: "<b>, because it is short", votes: 2 },
        { id: "strong", label: "<strong>, because it has a meaning", votes: 2 },
      ],
    },
  ];
}

/** The samples' pictures need no network. */
function circle(color: string): string {
  const shape = `<circle cx="1" cy="1" r="1" fill="${color}"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">${shape}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
