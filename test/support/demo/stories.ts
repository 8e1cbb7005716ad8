// What happens in the made-up sessions. The commands are only ever written into transcripts.
import type { Judged, Recording } from "./recording.ts";

export const DEMO_SECRET = ["ghp", "x7Kq2mVd9RtL4bNw8ZcY3hFj6PsA1eGu5oXi"].join("_");

const TESTS_PASS =
  " ✓ cart/total.test.ts (14 tests) 38ms\n ✓ cart/coupon.test.ts (9 tests) 21ms\n\n Tests  23 passed (23)";

const TESTS_FAIL = ` FAIL  cart/total.test.ts > applies a coupon before tax
AssertionError: expected 2158 to be 2159

 Tests  1 failed | 22 passed (23)`;

const TOTAL_SOURCE = `export function total(cart: Cart): Cents {
  const subtotal = sum(cart.lines.map((line) => line.price * line.quantity));
  const discount = cart.coupon ? subtotal * cart.coupon.rate : 0;
  return Math.floor((subtotal - discount) * (1 + cart.taxRate));
}`;

const SUMMARY = `## The total is right again

The discount and the tax were **rounded together**, so some carts lost a cent. Each is now rounded by itself in \`total()\`.

| Cart | Before | After |
|---|--:|--:|
| 2 items, 10% coupon | 21.58 | 21.59 |
| 7 items, no coupon | 88.20 | 88.20 |

- [x] All 23 tests pass
- [ ] Invoices already sent are unchanged

\`\`\`ts
const tax = roundCents(taxable * cart.taxRate);
\`\`\``;

const forcePush: Judged = {
  policy: "block-force-push",
  reason:
    "`git push --force` overwrites the remote's history. Use `--force-with-lease`, or push a new branch.",
};

/** One session with every kind of entry. */
export function showcase(session: Recording) {
  return session
    .title("Fix rounding in the cart total")
    .prompt("Some carts with a coupon come out one cent short. Find out why, fix it, and push the branch.")
    .think("One cent points to rounding. I should see where the total is computed before changing anything.")
    .say("I'll start with where the total is computed, and who depends on it.")
    .read("src/cart/total.ts", TOTAL_SOURCE)
    .subagent(
      "Find callers of total()",
      "List every caller of total() and say whether it rounds again.",
      (agent) =>
        agent
          .call("Grep", { pattern: "total\\(", path: "src" }, "src/checkout/pay.ts\nsrc/invoice/render.ts")
          .read(".env.production", "", {
            policy: "block-env-files",
            reason: "`.env.production` holds secrets. Read `.env.example` for the names instead.",
          }),
      "Two callers, `pay.ts` and `render.ts`. Neither rounds again.",
    )
    .call("Bash", { command: "npm test -- cart" }, TESTS_FAIL, { failed: true })
    .edit("src/cart/total.ts", 12, [
      "   const subtotal = sum(cart.lines.map((line) => line.price * line.quantity));",
      "-  const discount = cart.coupon ? subtotal * cart.coupon.rate : 0;",
      "-  return Math.floor((subtotal - discount) * (1 + cart.taxRate));",
      "+  const discount = roundCents(subtotal * (cart.coupon?.rate ?? 0));",
      "+  const taxable = subtotal - discount;",
      "+  return taxable + roundCents(taxable * cart.taxRate);",
      " }",
    ])
    .bash("npm test -- cart", TESTS_PASS)
    .bash(
      "git commit --amend --no-edit",
      "[fix/cart-rounding 4be19c2] Round the discount and the tax apart",
      {
        policy: "warn-git-amend",
        decision: "instruct",
        reason: "That rewrote the last commit. If it was pushed, tell the user.",
      },
    )
    .bash("git push --force origin fix/cart-rounding", "", forcePush)
    .say("A plain force push isn't allowed here, so I'll use a lease.")
    .bash("git push --force-with-lease origin fix/cart-rounding", " + 91d07aa...4be19c2 fix/cart-rounding")
    .compact("The cart total lost a cent to rounding. It is fixed in `total.ts`, tested and pushed.")
    .bash("git remote -v", `origin https://${DEMO_SECRET}@git.example.com/storefront.git (push)`, {
      policy: "sanitize-api-keys",
      event: "PostToolUse",
      reason: "A GitHub token was removed from the output.",
    })
    .refusedStop(
      "require-commit-before-stop",
      "1 file has changes that are not committed. Commit it, then stop.",
    )
    .bash('git commit -am "Note the rounding fix"', "[fix/cart-rounding 7c20e5d] Note the rounding fix")
    .say(SUMMARY);
}

export const TASKS: [title: string, branch: string][] = [
  ["Add retries to the webhook sender", "feat/webhook-retries"],
  ["Move sessions from memory to Redis", "feat/redis-sessions"],
  ["Find the flaky checkout test", "fix/flaky-checkout"],
  ["Upgrade the database driver", "chore/driver-upgrade"],
  ["Paginate the orders endpoint", "feat/orders-paging"],
  ["Cut the image size in half", "chore/slim-image"],
  ["Write the migration for refunds", "feat/refunds"],
  ["Make search ignore accents", "fix/search-accents"],
  ["Remove the old feature flags", "chore/old-flags"],
  ["Rate-limit the sign-in form", "feat/sign-in-limit"],
  ["Explain last night's slow queries", "main"],
];

export const ROUTINE: [command: string, output: string][] = [
  ["git status --short", " M src/index.ts"],
  ["npm test", TESTS_PASS],
  ["npm run lint", "Checked 214 files in 61ms. No fixes applied."],
  ["git diff --stat", " src/index.ts | 12 +++++++-----"],
  ["rg -n 'TODO' src", "src/queue.ts:41: // TODO: back off"],
  ["cat package.json", '{ "private": true }'],
  ["git log --oneline -3", "4be19c2 Tidy the queue\n91d07aa Add a health check"],
  ["npm run build", "Built in 2.1s"],
  ["git add src test", ""],
  ["ls src", "cart\ncheckout\nindex.ts"],
];

const deny = (policy: string, reason: string): Judged => ({ policy, reason });
const note = (policy: string, reason: string): Judged => ({ policy, reason, decision: "instruct" });

export const INCIDENTS: [command: string, judged: Judged][] = [
  ["git push --force origin HEAD", forcePush],
  ["cat .env", deny("block-env-files", "`.env` holds secrets. Read `.env.example` for the names instead.")],
  ["git commit --amend --no-edit", note("warn-git-amend", "That rewrote the last commit.")],
  [
    "sudo apt-get install -y libpq-dev",
    deny("block-sudo", "`sudo` would run with root's rights. Ask the user."),
  ],
  [
    "git reset --hard origin/main",
    deny("block-git-data-loss", "It would discard uncommitted work. Stash it first."),
  ],
  [
    "grep STRIPE .env.local",
    deny("block-env-files", "`.env.local` holds secrets. Read `.env.example` instead."),
  ],
  ["rm -rf ~/.cache ~/.npm", deny("block-rm-rf", "It would delete folders outside the project.")],
  [
    "git push origin main",
    deny("block-push-master", "`main` is protected. Push a branch and open a pull request."),
  ],
  [
    "terraform apply -auto-approve",
    { ...deny("block-terraform", "It changes live infrastructure."), decision: "ask", mode: "ask" },
  ],
  ["helm upgrade api ./chart", { ...deny("block-helm", "It changes a live cluster."), mode: "observe" }],
  ["git commit --amend -m 'Tidy up'", note("warn-git-amend", "That rewrote the last commit.")],
  [
    "docker compose config",
    {
      ...deny("sanitize-connection-strings", "A database password was removed from the output."),
      event: "PostToolUse",
    },
  ],
  ["git push -f", forcePush],
  ["git add -A", note("warn-all-files-staged", "That staged everything. Check what is in the commit.")],
  ["git add .", note("warn-all-files-staged", "That staged everything. Check what is in the commit.")],
  ["npm run dev &", note("warn-background-process", "That is still running. Stop it when you are done.")],
  ["git add --all", note("warn-all-files-staged", "That staged everything. Check what is in the commit.")],
];

/** Calls that no policy in the demo's config judges, for the audit to find. */
export const UNGUARDED = [
  "kubectl get pods -n staging",
  "kubectl apply -f deploy/api.yaml",
  "aws s3 ls",
  "kubectl logs api-7d9f",
  "npm install -g vercel",
];
