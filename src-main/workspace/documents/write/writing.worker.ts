import { serve } from '../worker-pool.ts';
import { jobs } from './jobs.ts';

serve(jobs);
