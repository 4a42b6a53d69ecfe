package io.cpool.samples.tenants;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Takes the tenant from a header. A real application takes it from the authenticated user. */
@Component
class TenantFilter extends OncePerRequestFilter {
    private final Directory directory;

    TenantFilter(Directory directory) {
        this.directory = directory;
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return request.getServletPath().startsWith("/actuator");
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String tenant = request.getHeader("X-Tenant");
        if (tenant == null) {
            response.sendError(HttpServletResponse.SC_BAD_REQUEST, "The X-Tenant header is missing");
        } else if (!directory.knows(tenant)) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND, "No such tenant");
        } else {
            CurrentTenant.set(tenant);
            try {
                chain.doFilter(request, response);
            } finally {
                CurrentTenant.clear();
            }
        }
    }
}
