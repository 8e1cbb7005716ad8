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
const DOCKER = "docker podman docker-compose";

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
  { programs: "cdk aws-cdk", operands: /^destroy( |$)/, destroys: "a stack" },
  {
    programs: "kubectl",
    operands:
      /^delete ((\S*,)?(ns|namespaces?|pvc?|persistentvolume(claim)?s?)([ ,/]|$)|.* (ns|namespace|pvc?)\/)/i,
    destroys: "a namespace or a volume",
  },
  { programs: "kubectl", operands: /^delete( |$)/, needs: ["--all"], destroys: "every resource of a kind" },
  { programs: "helm", operands: /^(uninstall|un|delete|del)( |$)/, destroys: "a release" },
  { programs: "aws", operands: /^(s3 rb|s3api delete-bucket)( |$)/, destroys: "a bucket" },
  { programs: "aws", operands: /^s3 rm /, needs: ["--recursive"], destroys: "a bucket's contents" },
  {
    programs: "aws",
    operands:
      /^\S+ (delete-(db-instance|db-cluster|database|table|(cache-|global-)?cluster|replication-group|instance|stack|project|file-system)|terminate-instances)( |$)/,
    destroys: "a database, cluster, instance or stack",
  },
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
    operands:
      /^(group|aks|vm|vmss|redis|cosmosdb|stack \S+|storage (account|container)|(sql|mysql|postgres|mariadb|cosmosdb) (\S+ )?(db|database|mi|(flexible-)?server)) delete( |$)|^storage blob delete-batch/,
    destroys: "a resource group, database, cluster, machine or storage account",
  },
  { programs: "gh", operands: /^repo delete( |$)/, destroys: "a repository" },
  { programs: DOCKER, operands: /^volume (rm|remove|prune)( |$)/, destroys: "the data in Docker volumes" },
  {
    programs: DOCKER,
    operands: /^(system prune|(compose )?down)( |$)/,
    needs: ["-v", "--volumes"],
    destroys: "the data in Docker volumes",
  },
  { programs: "redis-cli", operands: /^flush(all|db)( |$)/i, destroys: "every key" },
];

/** What an infrastructure command would destroy for good, if anything. Dry runs destroy nothing. */
export function destroyedBy(command: Command): string | undefined {
  const options = optionsOf(command);
  const isDryRun = options.has("--dry-run", "--dryrun", "--preview-only", "--generate-cli-skeleton");
  if (isDryRun && !listed("none false", options.value("--dry-run")?.text ?? "")) return undefined;

  const operands = textsOf(options.operands).join(" ");
  const row = teardowns().find(
    (row) =>
      listed(row.programs, command.program) &&
      row.operands.test(operands) &&
      (!row.needs || options.has(...row.needs)),
  );
  return row?.destroys;
}
