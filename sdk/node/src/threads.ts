// Worker threads share the sessions of the thread that started them. The first thread to load this
// module owns the engine, and the workers that it starts afterwards send it their calls.
import { BroadcastChannel, getEnvironmentData, setEnvironmentData, threadId } from "node:worker_threads";

const CHANNEL_KEY = "tui-test.channel";

type Send<Reply> = (method: string, encodedParams: string) => Promise<Reply>;

interface RelayedCall {
  replyChannelName: string;
  method: string;
  encodedParams: string;
}

/** Returns a function that sends a call through this process's engine. Only the owning thread calls sendToEngine. */
export function shareAcrossThreads<Reply>(sendToEngine: Send<Reply>): Send<Reply> {
  const owner = getEnvironmentData(CHANNEL_KEY) as { channelName: string; threadId: number } | undefined;
  if (owner && owner.threadId !== threadId) {
    return (method, encodedParams) => relayCall(owner.channelName, method, encodedParams);
  }
  const channelName = `${CHANNEL_KEY}.${crypto.randomUUID()}`;
  setEnvironmentData(CHANNEL_KEY, { channelName, threadId });
  const channel = new BroadcastChannel(channelName);
  channel.onmessage = ({ data }) => {
    const { replyChannelName, method, encodedParams } = data as RelayedCall;
    void sendToEngine(method, encodedParams).then((reply) => postOnce(replyChannelName, reply));
  };
  channel.unref();
  return sendToEngine;
}

/** The open reply channel keeps the worker alive until the reply arrives. */
function relayCall<Reply>(channelName: string, method: string, encodedParams: string): Promise<Reply> {
  const replyChannelName = `${channelName}.${crypto.randomUUID()}`;
  const replyChannel = new BroadcastChannel(replyChannelName);
  return new Promise<Reply>((resolve) => {
    replyChannel.onmessage = ({ data }) => resolve(data as Reply);
    postOnce(channelName, { replyChannelName, method, encodedParams } satisfies RelayedCall);
  }).finally(() => replyChannel.close());
}

function postOnce(channelName: string, message: unknown): void {
  const channel = new BroadcastChannel(channelName);
  try {
    channel.postMessage(message);
  } finally {
    channel.close();
  }
}
