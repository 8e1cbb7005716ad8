import { expect, test } from "bun:test";
import { columnsOf } from "../../ui/pages/audit/columns.ts";

test.each([
  [["2026-03-01"], "day", 7],
  [["2026-03-01", "2026-03-02", "2026-03-31"], "day", 31],
  [["2026-01-04", "2026-01-05", "2026-06-01"], "week", 23],
  [["2024-01-31", "2024-02-01", "2026-03-01"], "month", 27],
])("the chart of %j leaves out no call, by %s", (dates, unit, length) => {
  const chart = columnsOf(dates.map((date) => ({ date, calls: 9, flagged: 2, habits: 1 })));
  expect([chart.unit, chart.columns.length]).toEqual([unit, length]);
  expect(chart.columns.map(({ values }) => values).filter(([flagged]) => flagged > 0)).toEqual(
    dates.map(() => [2, 1]),
  );
});
