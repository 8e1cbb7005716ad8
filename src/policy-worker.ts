import type { Start } from "./custom/messages.ts";
import { serve } from "./custom/worker/serve.ts";

addEventListener("message", ({ data }: MessageEvent<Start>) => serve(data));
