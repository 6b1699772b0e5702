import { create, type StateCreator } from "zustand";
import { createFilesSlice, type FilesSlice } from "./files-slice.ts";
import { createRunSlice, type RunSlice } from "./run-slice.ts";
import { createScenarioSlice, type ScenarioSlice } from "./scenario-slice.ts";
import { createViewSlice, type ViewSlice } from "./view-slice.ts";

export type State = ScenarioSlice & RunSlice & ViewSlice & FilesSlice;

export type Slice<Part> = StateCreator<State, [], [], Part>;

export const useStore = create<State>()((...args) => ({
  ...createScenarioSlice(...args),
  ...createRunSlice(...args),
  ...createViewSlice(...args),
  ...createFilesSlice(...args),
}));
