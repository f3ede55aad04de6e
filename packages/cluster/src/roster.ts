// Who is at work. Each worker renews its own key, so no two clocks need to agree.
import type { Redis } from 'ioredis';
import { KEYS, profileSchema, WORKER_MILLISECONDS, type Profile } from './protocol.js';

export const announce = (redis: Redis, id: string, profile: Profile): Promise<unknown> =>
  Promise.all([
    redis.set(KEYS.worker(id), JSON.stringify(profile), 'PX', WORKER_MILLISECONDS),
    redis.sadd(KEYS.workers, id),
    redis.pexpire(KEYS.workers, WORKER_MILLISECONDS),
  ]);

export const withdraw = (redis: Redis, id: string): Promise<unknown> =>
  Promise.all([redis.del(KEYS.worker(id)), redis.srem(KEYS.workers, id)]);

export async function workersOn(redis: Redis): Promise<Profile[]> {
  const ids = await redis.smembers(KEYS.workers);
  const profiles = ids.length > 0 ? await redis.mget(ids.map(KEYS.worker)) : [];
  const gone = ids.filter((_, k) => profiles[k] === null);
  if (gone.length > 0) await redis.srem(KEYS.workers, gone);
  return profiles.flatMap((profile) => (profile === null ? [] : profileSchema.parse(JSON.parse(profile))));
}
