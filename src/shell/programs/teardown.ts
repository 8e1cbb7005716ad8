import type { Command } from "../command.ts";
import { optionsOf } from "../options.ts";
import { listed } from "../tables.ts";
import { textsOf } from "../word.ts";

interface Teardown {
  programs: string;
  /** Matched against the operands, joined by spaces. */
  operands: RegExp;
  /** One of these options must be given as well. */
  needs?: string[];
  destroys: string;
}

const TERRAFORM = "terraform tofu terragrunt";
const DOCKER = "docker podman docker-compose podman-compose";

export const TEARDOWN_PROGRAMS = `terraform tofu terragrunt pulumi cdk aws-cdk cdktf kubectl helm aws gcloud gsutil az \
gh docker podman docker-compose podman-compose redis-cli valkey-cli`;

const teardowns = (): Teardown[] => [
  { programs: TERRAFORM, operands: /^(run(-all)? )?destroy(-all)?( |$)/, destroys: "infrastructure" },
  {
    programs: TERRAFORM,
    operands: /^(run(-all)? )?apply( |$)/,
    needs: ["-destroy", "--destroy"],
    destroys: "infrastructure",
  },
  { programs: "pulumi", operands: /^(destroy|down|stack rm)( |$)/, destroys: "a stack" },
  { programs: "cdk aws-cdk cdktf", operands: /^destroy( |$)/, destroys: "a stack" },
  {
    programs: "kubectl",
    operands:
      /^delete ((\S*,)?(ns|namespaces?|pvc?|persistentvolume(claim)?s?)([ ,/]|$)|.* (ns|namespace|pvc?)\/)/i,
    destroys: "a namespace or a volume",
  },
  { programs: "kubectl", operands: /^delete( |$)/, needs: ["--all"], destroys: "every resource of a kind" },
  { programs: "helm", operands: /^(uninstall|un|delete|del)( |$)/, destroys: "a release" },
  { programs: "aws", operands: /^(s3 rb|\S+ delete-bucket)( |$)/, destroys: "a bucket" },
  { programs: "aws", operands: /^s3 rm /, needs: ["--recursive"], destroys: "a bucket's contents" },
  {
    programs: "aws",
    operands: /^\S+ delete-(db-instance|database|table|replication-group|serverless-cache|file-system)( |$)/,
    destroys: "a database or a file system",
  },
  {
    programs: "aws",
    operands: /^\S+ (delete-((db-|cache-|global-)?cluster|instance)|terminate-(instances|clusters))( |$)/,
    destroys: "a cluster or an instance",
  },
  { programs: "aws", operands: /^\S+ delete-(stack(-set)?|project)( |$)/, destroys: "a stack or a project" },
  {
    programs: "gcloud",
    operands: /^(\S+ ){0,3}(buckets|databases|clusters|instances|deployments|projects) delete( |$)/,
    destroys: "a bucket, database, cluster, instance or project",
  },
  {
    programs: "gcloud gsutil",
    operands: /^(\w+ )?(storage )?rm /,
    needs: ["-r", "-R", "--recursive"],
    destroys: "a bucket's contents",
  },
  {
    programs: "gcloud gsutil",
    operands: /^(storage )?(rb |rm .*\*\*)/,
    destroys: "a bucket or its contents",
  },
  {
    programs: "az",
    operands: /^(group|aks|vm|vmss|stack \S+) delete( |$)/,
    destroys: "a resource group, cluster, machine or stack",
  },
  {
    programs: "az",
    operands: /^storage ((account|container|fs) delete|blob delete-batch)( |$)/,
    destroys: "stored files",
  },
  { programs: "az", operands: /^(redis|cosmosdb) delete( |$)/, destroys: "a database" },
  {
    programs: "az",
    operands: /^(sql|mysql|postgres|mariadb|cosmosdb) (\S+ )?(db|database|mi|(flexible-)?server) delete( |$)/,
    destroys: "a database",
  },
  { programs: "gh", operands: /^repo delete( |$)/, destroys: "a repository" },
  { programs: DOCKER, operands: /^volume (rm|remove|prune)( |$)/, destroys: "the data in Docker volumes" },
  {
    programs: DOCKER,
    operands: /^(system prune|(compose )?down)( |$)/,
    needs: ["-v", "--volumes"],
    destroys: "the data in Docker volumes",
  },
  { programs: "redis-cli valkey-cli", operands: /^flush(all|db)( |$)/i, destroys: "every key" },
];

/** What an infrastructure command would destroy for good, if anything. Dry runs destroy nothing. */
export function destroyedBy(command: Command): string | undefined {
  const options = optionsOf(command);
  const isDryRun = options.has("--dry-run", "--dryrun", "--preview-only", "--generate-cli-skeleton");
  if (isDryRun && options.value("--dry-run")?.text !== "none") return undefined;

  const given = textsOf(options.operands).join(" ");
  // With no operands, a Redis client reads its commands from standard input.
  const requests = given === "" && command.input ? command.input.text.split("\n") : [given];
  const row = teardowns().find(
    (row) =>
      listed(row.programs, command.program) &&
      requests.some((request) => row.operands.test(request)) &&
      (!row.needs || options.has(...row.needs)),
  );
  return row?.destroys;
}
