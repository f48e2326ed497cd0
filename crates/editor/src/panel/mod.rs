//! The side panel and its tabs.

mod graph;
mod pose;
mod repair;

use std::path::Path;

use bunraku_anim::{Model, Pose};
use eframe::egui::{ScrollArea, Ui};
use graph::GraphPanel;
use pose::Inspector;
use repair::Repair;

use crate::command::Command;
use crate::session::Session;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Pose,
    Repair,
    Graph,
}

#[derive(Debug, Default)]
pub(crate) struct SidePanel {
    tab: Tab,
    inspector: Inspector,
    repair: Repair,
    graph: Option<GraphPanel>,
}

impl SidePanel {
    /// Returns why not, if the graph cannot be run.
    pub(crate) fn open_graph(&mut self, path: &Path, model: &Model) -> Result<(), String> {
        (self.graph, self.tab) = (Some(GraphPanel::open(path, model)?), Tab::Graph);
        Ok(())
    }

    /// Returns the graph's pose while its tab is shown.
    pub(crate) fn graph_pose(&self, model: &Model) -> Option<&Pose> {
        let pose = self.graph.as_ref().filter(|_| self.tab == Tab::Graph)?.pose();
        Some(pose).filter(|pose| pose.skeleton().matches(model.skeleton()))
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            for (tab, name) in [(Tab::Pose, "Pose"), (Tab::Repair, "Repair"), (Tab::Graph, "Graph")] {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        ui.separator();
        ScrollArea::vertical().show(ui, |ui| match (self.tab, &mut self.graph) {
            (Tab::Pose, _) => self.inspector.show(ui, session),
            (Tab::Repair, _) => self.repair.show(ui, session),
            (Tab::Graph, Some(graph)) => graph.show(ui, session),
            (Tab::Graph, None) => {
                ui.label("A graph file plays this model's motions by their names.");
                Command::OpenGraph.button(ui, session, commands);
            }
        });
    }
}
