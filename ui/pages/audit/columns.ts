import type { Day } from "../../../src/audit/model.ts";
import type { Column } from "../../components/chart.ts";
import { day, month } from "../../format.ts";

const DAY_MS = 86_400_000;
const LEAST_COLUMNS = 7;
const MOST_COLUMNS = 60;

interface Unit {
  name: string;
  days: number;
  /** The start of the period that is `steps` after the one that holds `date`. */
  start(date: Date, steps: number): Date;
  label(time: number): string;
}

const MONTH: Unit = {
  name: "month",
  days: 30,
  start: (date, steps) => new Date(date.getFullYear(), date.getMonth() + steps),
  label: month,
};
const FINER_UNITS: Unit[] = [
  { name: "day", days: 1, start: daysAfter, label: day },
  {
    name: "week",
    days: 7,
    start: (date, steps) => daysAfter(date, steps * 7 - ((date.getDay() + 6) % 7)),
    label: day,
  },
];

/** The whole span of `days`, the quiet ones too, in the finest unit that fits a chart. */
export function columnsOf(days: Day[]): { unit: string; columns: Column[] } {
  const [first = new Date(), last = first] = [days[0], days.at(-1)].map((one) => one && dateOf(one));
  const span = (last.getTime() - first.getTime()) / DAY_MS;
  const unit = FINER_UNITS.find(({ days }) => span < days * MOST_COLUMNS) ?? MONTH;
  const byStart = Map.groupBy(days, (one) => unit.start(dateOf(one), 0).getTime());

  const columns: Column[] = [];
  while (columns.length < LEAST_COLUMNS || unit.start(last, 1 - columns.length) > first) {
    const start = unit.start(last, -columns.length).getTime();
    const sum = (field: "flagged" | "habits") =>
      byStart.get(start)?.reduce((total, one) => total + one[field], 0) ?? 0;
    columns.unshift({ label: unit.label(start), values: [sum("flagged"), sum("habits")] });
  }
  return { unit: unit.name, columns };
}

/** With a time and no zone, a date is read on the local clock. */
function dateOf({ date }: Day): Date {
  return new Date(`${date}T00:00`);
}

function daysAfter(date: Date, days: number): Date {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days);
}
