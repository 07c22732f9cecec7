#pragma once

#include "core/deployment/deployment.h"

namespace inferplan {

/// A lower-case DNS label that starts with a letter and leaves room for a suffix.
[[nodiscard]] std::string deploymentName(std::string_view modelName);

/// Fills in the images and the address of Prometheus where the user gave none.
[[nodiscard]] DeploymentSettings withDefaults(DeploymentSettings settings);

/// Throws InputError for a setting of the scenario's that Kubernetes or Triton could not use.
void checkDeploymentSettings(const Scenario& scenario);

/// Gives the deployment these settings, and with them its name and its model's inputs. Throws InputError as above.
void applyDeploymentSettings(Deployment& deployment, const DeploymentSettings& settings);

} // namespace inferplan
