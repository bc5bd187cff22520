/** How a culture writes dates. Patterns are .NET custom formats. */
export interface DateStyle {
  months: CalendarNames;
  /** The forms used beside a day's number: Polish has "maj", but "5 maja". */
  genitiveMonths: CalendarNames;
  /** Sunday first. */
  weekdays: CalendarNames;
  am: string;
  pm: string;
  era: string;
  dateSeparator: string;
  timeSeparator: string;
  shortDate: string;
  longDate: string;
  shortTime: string;
  longTime: string;
  monthDay: string;
  yearMonth: string;
}

export interface CalendarNames {
  full: string[];
  short: string[];
}

/** How a culture writes numbers. */
export interface NumberStyle {
  point: string;
  group: string;
  /**
   * The digits in the group just before the point, and in each group further left: 3 and 2 in India, as in 12,34,567.
   */
  groupSizes: [number, number];
  minus: string;
  percentSign: string;
  percent: NumberLayout;
  currency: NumberLayout;
  currencyDigits: number;
}

/** How a positive and a negative amount are laid out. `#` stands for the digits. */
export interface NumberLayout {
  positive: string;
  negative: string;
}

export interface Culture {
  dates: DateStyle;
  numbers: NumberStyle;
}

function english(names: string): CalendarNames {
  const full = names.split(" ");
  return { full, short: full.map((name) => name.slice(0, 3)) };
}

const MONTHS = english("January February March April May June July August September October November December");

/**
 * The default culture. It is written out and not read from Intl, so it costs nothing at start, and an upgrade of Node
 * cannot change a route's key that holds a formatted date or number.
 */
export const EN_US: Culture = {
  dates: {
    months: MONTHS,
    genitiveMonths: MONTHS,
    weekdays: english("Sunday Monday Tuesday Wednesday Thursday Friday Saturday"),
    am: "AM",
    pm: "PM",
    era: "AD",
    dateSeparator: "/",
    timeSeparator: ":",
    shortDate: "M/d/yyyy",
    longDate: "dddd, MMMM d, yyyy",
    shortTime: "h:mm tt",
    longTime: "h:mm:ss tt",
    monthDay: "MMMM d",
    yearMonth: "MMMM yyyy",
  },
  numbers: {
    point: ".",
    group: ",",
    groupSizes: [3, 3],
    minus: "-",
    percentSign: "%",
    percent: { positive: "#%", negative: "-#%" },
    currency: { positive: "$#", negative: "-$#" },
    currencyDigits: 2,
  },
};

/** .NET's invariant culture, which the empty locale names. */
export const INVARIANT: Culture = {
  dates: {
    ...EN_US.dates,
    era: "A.D.",
    shortDate: "MM/dd/yyyy",
    longDate: "dddd, dd MMMM yyyy",
    shortTime: "HH:mm",
    longTime: "HH:mm:ss",
    monthDay: "MMMM dd",
    yearMonth: "yyyy MMMM",
  },
  numbers: {
    ...EN_US.numbers,
    percent: { positive: "# %", negative: "-# %" },
    currency: { positive: "¤#", negative: "(¤#)" },
  },
};
